/* The Context type and the default context. Each C context lives in a capsule, so that a search
 * keeps its own alive while another thread replaces the default. */
#include "extension.h"

typedef struct context_object {
    PyObject base;
    PyObject *owner;
} context_object;

/* The file system bytes of a path, valid while the list `keep` lives; NULL with an exception. */
static const char *encode(PyObject *path, PyObject *keep) {
    PyObject *bytes = NULL;
    if (!PyUnicode_FSConverter(path, (void *)&bytes))
        return NULL;
    const char *text = PyList_Append(keep, bytes) == 0 ? PyBytes_AsString(bytes) : NULL;
    Py_DECREF(bytes);
    return text;
}

/* As encode(), for a value in `sys`. What can name no file is skipped, as the import system skips
 * it: the result is then NULL with no exception. */
static const char *encode_from_sys(PyObject *path, PyObject *keep) {
    if (!path || !PyUnicode_Check(path) || PyErr_Occurred())
        return NULL;
    const char *text = encode(path, keep);
    if (!text && PyErr_ExceptionMatches(PyExc_ValueError))
        PyErr_Clear();
    return text;
}

/* sys.path, for PyMem_Free(). Check for an exception afterwards. */
static const char **encode_sys_path(PyObject *keep) {
    PyObject *path = PySys_GetObject("path");
    PyObject *entries = path ? PySequence_Tuple(path) : PyTuple_New(0);
    if (!entries)
        return NULL;
    Py_ssize_t size = PyTuple_Size(entries);
    const char **texts = (const char **)PyMem_Calloc((size_t)size + 1, sizeof *texts);
    if (!texts)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0, count = 0; texts && i < size; i++) {
        texts[count] = encode_from_sys(PyTuple_GetItem(entries, i), keep);
        count += texts[count] != NULL;
    }
    Py_DECREF(entries);
    return texts;
}

/* Runs Python's signal handlers during a long call. If one raises, its exception stays set. */
static bool has_signal(void *Py_UNUSED(data)) {
    PyGILState_STATE state = PyGILState_Ensure();
    bool has_raised = PyErr_CheckSignals() < 0;
    PyGILState_Release(state);
    return has_raised;
}

static void free_context(void *context) {
    cupath_context_free(context);
}

/* Keeps the GIL, so that no other Python thread changes the environment while it is copied. */
static PyObject *new_context(PyObject *module, cupath_options options) {
    PyObject *keep = PyList_New(0);
    if (!keep)
        return NULL;
    const char **path = encode_sys_path(keep);
    options.size = sizeof options;
    options.should_stop = has_signal;
    options.python_path = path;
    options.python_prefix = encode_from_sys(PySys_GetObject("prefix"), keep);
    options.python_executable = encode_from_sys(PySys_GetObject("executable"), keep);
    PyObject *owner = NULL;
    if (!PyErr_Occurred()) {
        cupath_context *context;
        char *error;
        cupath_status status = cupath_context_new(&options, &context, &error);
        owner =
            status == CUPATH_OK ? py_owner(context, free_context) : py_raise(module, status, error);
    }
    PyMem_Free((void *)path);
    Py_DECREF(keep);
    return owner;
}

/* The default is a tuple: the context, and a copy of the sys.path that it was made with. */
static PyObject *swap_default(PyObject *module, PyObject *fresh, bool replaces) {
    PyObject *old;
    PY_LOCK(module);
    old = py_state(module)[PY_DEFAULT_CONTEXT];
    if (replaces)
        py_state(module)[PY_DEFAULT_CONTEXT] = Py_XNewRef(fresh);
    else
        Py_XINCREF(old);
    PY_UNLOCK();
    return old;
}

/* The default context, made anew if the environment or sys.path has changed. */
static PyObject *current_default(PyObject *module) {
    PyObject *entries = PySys_GetObject("path");
    PyObject *path = entries ? PySequence_Tuple(entries) : PyTuple_New(0);
    PyObject *kept = path ? swap_default(module, NULL, false) : NULL;
    PyObject *owner = kept ? Py_NewRef(PyTuple_GetItem(kept, 0)) : NULL;
    if (owner && (PyObject_RichCompareBool(PyTuple_GetItem(kept, 1), path, Py_EQ) != 1 ||
                  !cupath_context_is_current(py_owned(owner))))
        Py_CLEAR(owner);
    if (!owner && !PyErr_Occurred() && (owner = new_context(module, (cupath_options){0})) != NULL) {
        PyObject *fresh = PyTuple_Pack(2, owner, path);
        if (fresh)
            Py_XDECREF(swap_default(module, fresh, true));
        else
            Py_CLEAR(owner);
        Py_XDECREF(fresh);
    }
    Py_XDECREF(kept);
    Py_XDECREF(path);
    return owner;
}

static cupath_status run_without_gil(PyObject *owner, py_operation operation, void *call,
                                     char **error) {
    cupath_context *context = py_owned(owner);
    PyThreadState *thread = PyEval_SaveThread();
    cupath_status status = operation(context, call, error);
    PyEval_RestoreThread(thread);
    return status;
}

bool py_run(PyObject *self, py_operation operation, void *call) {
    PyObject *owner =
        PyModule_Check(self) ? current_default(self) : Py_NewRef(((context_object *)self)->owner);
    if (!owner)
        return false;
    char *error = NULL;
    cupath_status status = run_without_gil(owner, operation, call, &error);
    Py_DECREF(owner);
    if (status == CUPATH_INTERRUPTED && PyErr_Occurred())
        cupath_string_free(error);
    else if (status != CUPATH_OK)
        py_raise(self, status, error);
    return status == CUPATH_OK;
}

static cupath_status clear(cupath_context *context, void *call, char **error) {
    (void)call;
    *error = NULL;
    cupath_context_clear(context);
    return CUPATH_OK;
}

const char py_clear_doc[] = "clear($self, /)\n--\n\n"
                            "Forget the cached answers, so that the next call searches again.";

PyObject *py_clear(PyObject *self, PyObject *args, PyObject *kwargs) {
    if (!py_parse_nothing(args, kwargs, ":clear"))
        return NULL;
    if (PyModule_Check(self))
        Py_XDECREF(swap_default(self, NULL, true));
    else if (!py_run(self, clear, NULL))
        return NULL;
    return Py_NewRef(Py_None);
}

/* "wheel,conda" from that string or from an iterable of names. A number stands for its digits. */
static PyObject *join_names(PyObject *names) {
    if (PyUnicode_Check(names) || PyNumber_Check(names))
        return PyObject_Str(names);
    PyObject *texts = PyObject_CallFunction((PyObject *)&PyList_Type, "(O)", names);
    for (Py_ssize_t i = 0; texts && i < PyList_Size(texts); i++) {
        PyObject *item = PyList_GetItem(texts, i);
        PyObject *text = PyNumber_Check(item) ? PyObject_Str(item) : Py_NewRef(item);
        if (!text || PyList_SetItem(texts, i, text) < 0)
            Py_CLEAR(texts);
    }
    PyObject *comma = texts ? PyUnicode_FromString(",") : NULL;
    PyObject *joined = comma ? PyUnicode_Join(comma, texts) : NULL;
    Py_XDECREF(comma);
    Py_XDECREF(texts);
    return joined;
}

/* "NAME=value" for each item of a mapping, for PyMem_Free(). Check for an exception afterwards. */
static const char **encode_variables(PyObject *mapping, PyObject *keep) {
    if (mapping == Py_None)
        return NULL;
    PyObject *items =
        PyObject_HasAttrString(mapping, "items")
            ? PyMapping_Items(mapping)
            : PyErr_Format(PyExc_TypeError, "env must be a mapping of names to values");
    Py_ssize_t size = items ? PyList_Size(items) : 0;
    const char **texts =
        items ? (const char **)PyMem_Calloc((size_t)size + 1, sizeof *texts) : NULL;
    if (items && !texts)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; texts && i < size && !PyErr_Occurred(); i++) {
        PyObject *name, *value = NULL, *entry = NULL;
        if (PyArg_ParseTuple(PyList_GetItem(items, i), "UO&:env", &name, PyUnicode_FSDecoder,
                             &value))
            entry = PyUnicode_FromFormat("%U=%U", name, value);
        texts[i] = entry ? encode(entry, keep) : NULL;
        Py_XDECREF(entry);
        Py_XDECREF(value);
    }
    Py_XDECREF(items);
    return texts;
}

/* Stores an argument in the form that `convert` gives it. None leaves the default, and an empty
 * value is refused, because the library would read that as the default too. */
static bool take_option(const char *name, PyObject *value, PyObject *(*convert)(PyObject *),
                        PyObject *keep, const char **option) {
    if (value == Py_None)
        return true;
    PyObject *converted = convert(value);
    *option = converted ? encode(converted, keep) : NULL;
    Py_XDECREF(converted);
    if (*option && **option == '\0')
        PyErr_Format(PyExc_ValueError, "%s is empty; pass None for the default", name);
    return *option && **option != '\0';
}

/* One text or path, or each of an iterable, for PyMem_Free(). Check for an exception afterwards. */
static const char **encode_each(const char *name, PyObject *value, PyObject *keep) {
    if (value == Py_None || PyErr_Occurred())
        return NULL;
    bool is_one = PyUnicode_Check(value) || PyBytes_Check(value) ||
                  PyObject_HasAttrString(value, "__fspath__");
    PyObject *items = is_one ? PyTuple_Pack(1, value) : PySequence_Tuple(value);
    Py_ssize_t size = items ? PyTuple_Size(items) : 0;
    const char **texts =
        items ? (const char **)PyMem_Calloc((size_t)size + 1, sizeof *texts) : NULL;
    if (items && !texts)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; texts && i < size && !PyErr_Occurred(); i++) {
        PyObject *path = PyOS_FSPath(PyTuple_GetItem(items, i));
        if (path)
            take_option(name, path, PyOS_FSPath, keep, &texts[i]);
        Py_XDECREF(path);
    }
    Py_XDECREF(items);
    return texts;
}

static char *option_names[] = {"cuda",   "sources", "python", "root",   "env",
                               "driver", "gpu",     "node",   "ignore", NULL};

PyObject *py_with_options(PyObject *module, PyCFunctionWithKeywords method, PyObject *args,
                          PyObject *kwargs) {
    if (!kwargs)
        return method(module, args, NULL);
    PyObject *rest = PyDict_Copy(kwargs), *options = rest ? PyDict_New() : NULL;
    for (char **name = option_names; options && *name; name++) {
        PyObject *value = PyDict_GetItemString(rest, *name);
        if (value && (PyDict_SetItemString(options, *name, value) < 0 ||
                      PyDict_DelItemString(rest, *name) < 0))
            Py_CLEAR(options);
    }
    PyObject *type = options ? PyObject_GetAttrString(module, "Context") : NULL;
    PyObject *nothing = type ? PyTuple_New(0) : NULL;
    PyObject *self = !nothing               ? NULL
                     : PyDict_Size(options) ? PyObject_Call(type, nothing, options)
                                            : Py_NewRef(module);
    PyObject *result = self ? method(self, args, rest) : NULL;
    Py_XDECREF(self);
    Py_XDECREF(nothing);
    Py_XDECREF(type);
    Py_XDECREF(options);
    Py_XDECREF(rest);
    return result;
}

static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    PyObject *cuda = Py_None, *sources = Py_None, *python = Py_None, *root = Py_None,
             *env = Py_None, *driver = Py_None, *gpu = Py_None, *node = Py_None, *ignore = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "|$OOOOOOOOO:Context", option_names, &cuda,
                                     &sources, &python, &root, &env, &driver, &gpu, &node, &ignore))
        return NULL;
    PyObject *keep = PyList_New(0), *owner = NULL;
    cupath_options options = {.env = keep ? encode_variables(env, keep) : NULL};
    options.nodes = encode_each("node", node, keep);
    options.ignore = encode_each("ignore", ignore, keep);
    /* An empty fleet would pass for this machine. */
    if (options.nodes && !*options.nodes && !PyErr_Occurred())
        PyErr_SetString(PyExc_ValueError, "node is empty; pass None for the default");
    if (!PyErr_Occurred() && take_option("cuda", cuda, join_names, keep, &options.cuda) &&
        take_option("sources", sources, join_names, keep, &options.sources) &&
        take_option("python", python, PyOS_FSPath, keep, &options.python) &&
        take_option("root", root, PyOS_FSPath, keep, &options.root) &&
        take_option("driver", driver, PyObject_Str, keep, &options.driver) &&
        take_option("gpu", gpu, join_names, keep, &options.gpu))
        owner = new_context(PyType_GetModule(type), options);
    PyMem_Free((void *)options.env);
    PyMem_Free((void *)options.nodes);
    PyMem_Free((void *)options.ignore);
    Py_XDECREF(keep);
    PyObject *self = owner ? PyType_GenericAlloc(type, 0) : NULL;
    if (self)
        ((context_object *)self)->owner = Py_NewRef(owner);
    Py_XDECREF(owner);
    return self;
}

static void destroy(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    Py_DECREF(((context_object *)self)->owner);
    PyObject_Free(self);
    Py_DECREF(type);
}

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "Context(*, cuda=None, sources=None, python=None, root=None, env=None, "
     "driver=None, gpu=None, node=None, ignore=None)\n--\n\n"
     "Options, a copy of the environment and sys.path, and a cache of answers.\n\n"
     "`cuda` is 12, [12, 13] or '>=12.4', `sources` the only sources to search,\n"
     "and `python` another interpreter or environment whose wheels count instead of\n"
     "this one's. A context may be shared between threads.\n\n"
     "The rest name another machine to judge, and such a context cannot load or write.\n"
     "`root` is the directory of its files, `env` a mapping of its variables, `driver` a\n"
     "version, `gpu` one GPU or several, and `node` a lock, a pair such as 'H100@580',\n"
     "or several of those. `ignore` names packages and codes that have no say in `ok`."},
    {Py_tp_new, (void *)create},
    {Py_tp_dealloc, (void *)destroy},
    {Py_tp_methods, py_methods},
    {0, NULL},
};

PyType_Spec py_context_spec = {
    .name = "cupath.Context",
    .basicsize = sizeof(context_object),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE,
    .slots = slots,
};
