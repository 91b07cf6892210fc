/* find(), load(), load_all() and list(). */
#include "extension.h"

typedef struct search {
    py_question question;
    cupath_hit *hit;
} search;

bool py_parse_question(PyObject *self, PyObject *args, PyObject *kwargs, const char *format,
                       py_question *question) {
    static char *keywords[] = {"kind", "name", "arch", NULL};
    const char *kind;
    *question = (py_question){0};
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, format, keywords, &kind, &question->name,
                                     &question->arch))
        return false;
    char *error;
    cupath_status status = question->name ? cupath_kind_parse(kind, &question->kind, &error)
                                          : cupath_kind_of(kind, &question->kind, &error);
    question->name = question->name ? question->name : kind;
    if (status != CUPATH_OK)
        py_raise(self, status, error);
    return status == CUPATH_OK;
}

bool py_parse_nothing(PyObject *args, PyObject *kwargs, const char *format) {
    static char *keywords[] = {NULL};
    return PyArg_ParseTupleAndKeywords(args, kwargs, format, keywords) != 0;
}

static void free_hit(void *hit) {
    cupath_hit_free(hit);
}

static PyObject *answer(PyObject *self, py_operation operation, search *call) {
    PyObject *owner = py_run(self, operation, call) ? py_owner(call->hit, free_hit) : NULL;
    PyObject *hit = owner ? py_hit(self, call->hit, owner) : NULL;
    Py_XDECREF(owner);
    return hit;
}

static cupath_status find(cupath_context *context, void *call, char **error) {
    search *asked = call;
    return cupath_find(context, asked->question.kind, asked->question.name, asked->question.arch,
                       &asked->hit, error);
}

const char py_find_doc[] =
    "find($self, /, kind, name=None, *, arch=None)\n--\n\n"
    "Choose a component without loading anything, or raise NotFoundError.\n\n"
    "`kind` is 'lib', 'header', 'tool', 'static' or 'bitcode'. `name` is a catalog name in any\n"
    "letter case, or a file's name. A name alone means the library, else the tool.\n"
    "`arch`, such as 'sm_90', picks bitcode for a GPU.";

PyObject *py_find(PyObject *self, PyObject *args, PyObject *kwargs) {
    search call = {0};
    if (!py_parse_question(self, args, kwargs, "s|z$z:find", &call.question))
        return NULL;
    return answer(self, find, &call);
}

static cupath_status load(cupath_context *context, void *call, char **error) {
    search *asked = call;
    return cupath_load(context, asked->question.name, &asked->hit, error);
}

const char py_load_doc[] =
    "load($self, /, name)\n--\n\n"
    "Choose a library and load it for good, after its dependencies and run-time parts.";

PyObject *py_load(PyObject *self, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"name", NULL};
    search call = {0};
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "s:load", keywords, &call.question.name))
        return NULL;
    return answer(self, load, &call);
}

static cupath_status find_all(cupath_context *context, void *list, char **error) {
    return cupath_find_all(context, (cupath_list **)list, error);
}

static void free_list(void *list) {
    cupath_list_free(list);
}

static PyObject *hits_of(PyObject *self, cupath_list *list) {
    PyObject *owner = py_owner(list, free_list);
    PyObject *hits = owner ? PyList_New(0) : NULL;
    const cupath_hit *hit;
    for (size_t i = 0; hits && (hit = cupath_list_at(list, i)); i++)
        py_append(&hits, py_hit(self, hit, owner));
    Py_XDECREF(owner);
    return hits;
}

const char py_list_doc[] = "list($self, /)\n--\n\n"
                           "The chosen copy of every component that has a usable one.";

PyObject *py_list(PyObject *self, PyObject *args, PyObject *kwargs) {
    cupath_list *list;
    if (!py_parse_nothing(args, kwargs, ":list") || !py_run(self, find_all, (void *)&list))
        return NULL;
    return hits_of(self, list);
}

typedef struct set_call {
    py_paths names;
    cupath_list *list;
} set_call;

static cupath_status load_all(cupath_context *context, void *call, char **error) {
    set_call *set = call;
    return cupath_load_all(context, set->names.items, &set->list, error);
}

const char py_load_all_doc[] =
    "load_all($self, /, *names)\n--\n\n"
    "Load libraries as a set: all of one CUDA major, or none. Return a hit for each name.";

PyObject *py_load_all(PyObject *self, PyObject *args, PyObject *kwargs) {
    if (kwargs && PyDict_Size(kwargs))
        return PyErr_Format(PyExc_TypeError, "load_all() takes no keyword arguments");
    set_call call = {0};
    bool is_loaded = py_read_paths(args, &call.names) && py_run(self, load_all, &call);
    py_free_paths(&call.names);
    return is_loaded ? hits_of(self, call.list) : NULL;
}
