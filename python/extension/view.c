/* view() and env(). */
#include "extension.h"

typedef struct request {
    const char *const *words; /* Ends with NULL. */
    cupath_view *view;
} request;

/* `words` is a tuple of anything that os.fspath() takes. This takes its reference. */
static PyObject *answer(PyObject *self, py_operation operation, PyObject *words) {
    py_paths paths = {0};
    bool is_read = words && py_read_paths(words, &paths);
    Py_XDECREF(words);
    request call = {.words = paths.items};
    bool is_made = is_read && py_run(self, operation, &call);
    py_free_paths(&paths);
    if (!is_made)
        return NULL;
    record_writer writer = {0};
    record_view(&writer, call.view);
    cupath_view_free(call.view);
    return py_written(&writer);
}

static cupath_status make(cupath_context *context, void *call, char **error) {
    request *asked = call;
    return cupath_view_make(context, asked->words[0], &asked->view, error);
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
    return answer(self, make, PyTuple_Pack(1, directory));
}

static cupath_status cached(cupath_context *context, void *call, char **error) {
    request *asked = call;
    return cupath_view_for_command(context, asked->words, &asked->view, error);
}

const char py_env_doc[] =
    "env($self, /, command=None)\n--\n\n"
    "The view in the user's cache directory, with the variables that select it.\n\n"
    "`command` is the program that will run on it, or a list of it and its arguments. It picks\n"
    "the CUDA major and keeps the libraries that it already finds.";

PyObject *py_env(PyObject *self, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"command", NULL};
    PyObject *command = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "|O:env", keywords, &command))
        return NULL;
    if (PyList_Check(command) || PyTuple_Check(command))
        return answer(self, cached, PySequence_Tuple(command));
    return answer(self, cached, command == Py_None ? PyTuple_New(0) : PyTuple_Pack(1, command));
}
