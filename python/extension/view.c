/* view() and env(). */
#include "extension.h"

typedef struct request {
    const char *path;
    cupath_view *view;
} request;

/* `path` is anything that os.fspath() takes, or NULL. */
static PyObject *answer(PyObject *self, py_operation operation, PyObject *path) {
    PyObject *bytes = NULL;
    if (path && !PyUnicode_FSConverter(path, (void *)&bytes))
        return NULL;
    request call = {.path = bytes ? PyBytes_AsString(bytes) : NULL};
    bool is_made = py_run(self, operation, &call);
    Py_XDECREF(bytes);
    if (!is_made)
        return NULL;
    record_writer writer = {0};
    record_view(&writer, call.view);
    cupath_view_free(call.view);
    return py_written(&writer);
}

static cupath_status make(cupath_context *context, void *call, char **error) {
    request *asked = call;
    return cupath_view_make(context, asked->path, &asked->view, error);
}

const char py_view_doc[] =
    "view($self, /, directory)\n--\n\n"
    "Make a new or empty directory, or an earlier view, a toolkit-shaped tree of links to the\n"
    "chosen set.";

PyObject *py_view(PyObject *self, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"directory", NULL};
    PyObject *directory;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "O:view", keywords, &directory))
        return NULL;
    return answer(self, make, directory);
}

static cupath_status cached(cupath_context *context, void *call, char **error) {
    request *asked = call;
    return cupath_view_cached(context, asked->path, &asked->view, error);
}

const char py_env_doc[] =
    "env($self, /, command=None)\n--\n\n"
    "The view in the user's cache directory, with the variables that select it.\n\n"
    "`command` is the program that will run on it, whose dependencies pick the CUDA major.";

PyObject *py_env(PyObject *self, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"command", NULL};
    PyObject *command = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "|O:env", keywords, &command))
        return NULL;
    return answer(self, cached, command == Py_None ? NULL : command);
}
