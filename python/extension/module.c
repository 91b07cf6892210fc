#include "extension.h"

#define METHOD(name)                                                                               \
    {#name, (PyCFunction)(void (*)(void))py_##name, METH_VARARGS | METH_KEYWORDS, py_##name##_doc},
PyMethodDef py_methods[] = {PY_METHODS(METHOD){NULL, NULL, 0, NULL}};

PyObject **py_state(PyObject *self) {
    return (PyObject **)(PyModule_Check(self) ? PyModule_GetState(self)
                                              : PyType_GetModuleState(Py_TYPE(self)));
}

/* A plain find needs neither the exceptions nor the result classes, which are in other files.
 * `import *` asks for __all__ first, and so finds the exceptions. */
static PyObject *get_class(PyObject *module, PyObject *name) {
    const char *text = PyUnicode_AsUTF8AndSize(name, NULL);
    if (!text || !py_add_errors(module))
        return NULL;
    PyObject *error = PyDict_GetItemString(PyModule_GetDict(module), text);
    if (error)
        return Py_NewRef(error);
    if (text[0] >= 'A' && text[0] <= 'Z')
        return py_record_class(text);
    return PyErr_Format(PyExc_AttributeError, "module 'cupath' has no attribute %R", name);
}

static PyObject *list_names(PyObject *module, PyObject *unused) {
    (void)unused;
    return py_add_errors(module) ? PyDict_Keys(PyModule_GetDict(module)) : NULL;
}

static PyObject *component_names(PyObject *module, PyObject *args) {
    const char *word;
    if (!PyArg_ParseTuple(args, "s:names", &word))
        return NULL;
    cupath_kind kind;
    char *error;
    cupath_status status = cupath_kind_parse(word, &kind, &error);
    if (status != CUPATH_OK)
        return py_raise(module, status, error);
    PyObject *names = PyList_New(0);
    const char *name;
    for (size_t i = 0; names && (name = cupath_component_name(kind, i)); i++)
        py_append(&names, py_text(name));
    return py_tuple(names);
}

/* In the module, these take the place of the methods of the same names. */
#define WITH_OPTIONS(name)                                                                         \
    static PyObject *name##_with_options(PyObject *module, PyObject *args, PyObject *kwargs) {     \
        return py_with_options(module, py_##name, args, kwargs);                                   \
    }
WITH_OPTIONS(doctor)
WITH_OPTIONS(check)
WITH_OPTIONS(check_requirements)

#define JUDGE(name, parameters, summary)                                                           \
    {                                                                                              \
#name, (PyCFunction)(void (*)(void))name##_with_options, METH_VARARGS | METH_KEYWORDS,     \
            #name "($module, /, " parameters ", cuda=None, sources=None, python=None, root=None, " \
                  "env=None, driver=None, gpu=None, node=None, ignore=None)\n--\n\n" summary       \
                  "\n\nAs Context." #name                                                          \
                  "(), and with the options of a Context, such as gpu='H100'."                     \
    }

static PyMethodDef functions[] = {
    JUDGE(doctor, "*, probe=False, timeout=None",
          "Say whether each package can use the GPU, and how to fix it."),
    JUDGE(check, "*paths", "Say whether programs, libraries or packages will run on the GPU."),
    JUDGE(check_requirements, "*paths, text=None",
          "Judge requirement lists, with nothing installed."),
    {"names", component_names, METH_VARARGS,
     "names($module, kind, /)\n--\n\nEvery name of one kind that the catalog knows."},
    {"_restore_hit", py_restore_hit, METH_O, NULL},
    {"_call_driver", py_call_driver, METH_O, NULL},
    {"__getattr__", get_class, METH_O, NULL},
    {"__dir__", list_names, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};

/* Returns a new reference to the type, or NULL. */
static PyObject *add_type(PyObject *module, PyType_Spec *spec) {
    PyObject *type = PyType_FromModuleAndSpec(module, spec, NULL);
    if (type && PyModule_AddType(module, (PyTypeObject *)type) < 0)
        Py_CLEAR(type);
    return type;
}

/* The finder of an editable install knows cupath._records, but not that we are a package. */
static bool ensure_package(PyObject *module) {
    if (PyDict_GetItemString(PyModule_GetDict(module), "__path__"))
        return true;
    PyObject *path = PyList_New(0);
    bool added = PyModule_AddObjectRef(module, "__path__", path) == 0;
    Py_XDECREF(path);
    return added;
}

static int execute(PyObject *module) {
    PyObject *context_type = ensure_package(module) ? add_type(module, &py_context_spec) : NULL;
    if (!context_type)
        return -1;
    Py_DECREF(context_type);
    py_state(module)[PY_HIT_TYPE] = add_type(module, &py_hit_spec);
    if (!py_state(module)[PY_HIT_TYPE] || PyModule_AddFunctions(module, functions) < 0)
        return -1;
    return PyModule_AddStringConstant(module, "__version__", CUPATH_VERSION);
}

static int traverse(PyObject *module, visitproc visit, void *arg) {
    for (size_t i = 0; i < PY_OBJECT_COUNT; i++)
        Py_VISIT(py_state(module)[i]);
    return 0;
}

static int clear(PyObject *module) {
    PyObject **state = py_state(module);
    for (size_t i = 0; i < PY_OBJECT_COUNT; i++)
        Py_CLEAR(state[i]);
    return 0;
}

static void release(void *module) {
    clear(module);
}

static PyModuleDef_Slot slots[] = {
    {Py_mod_exec, (void *)execute},
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "cupath",
    .m_doc = "Find, check and load NVIDIA CUDA components in wheels, conda and system installs.\n\n"
             "The functions share a default Context, which follows the environment and sys.path.",
    .m_size = PY_OBJECT_COUNT * sizeof(PyObject *),
    .m_methods = py_methods,
    .m_slots = slots,
    .m_traverse = traverse,
    .m_clear = clear,
    .m_free = release,
};

PyMODINIT_FUNC PyInit_cupath(void);

PyMODINIT_FUNC PyInit_cupath(void) {
    return PyModuleDef_Init(&definition);
}
