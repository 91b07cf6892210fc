/* The Hit type. Every attribute is read from the C hit when it is asked for. */
#include "extension.h"

typedef struct hit_object {
    PyObject base;
    const cupath_hit *hit; /* NULL in one that was unpickled. */
    PyObject *owner;       /* For such a one, a dict of its fields. */
    PyObject *cdll;        /* Kept, since callers set argtypes on its functions. */
} hit_object;

static const cupath_hit *hit_of(PyObject *self) {
    return ((hit_object *)self)->hit;
}

PyObject *py_hit(PyObject *self, const cupath_hit *hit, PyObject *owner) {
    PyObject *object = PyType_GenericAlloc((PyTypeObject *)py_state(self)[PY_HIT_TYPE], 0);
    if (object) {
        ((hit_object *)object)->hit = hit;
        ((hit_object *)object)->owner = Py_NewRef(owner);
    }
    return object;
}

static void destroy(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    Py_XDECREF(((hit_object *)self)->cdll);
    Py_DECREF(((hit_object *)self)->owner);
    PyObject_Free(self);
    Py_DECREF(type);
}

static PyObject *saved_field(PyObject *self, const char *name) {
    return PyMapping_GetItemString(((hit_object *)self)->owner, name);
}

/* Raises if the disk fails, which must not pass for an unknown version. */
static bool read_hit(PyObject *self) {
    char *error;
    PyThreadState *thread = PyEval_SaveThread();
    cupath_status status = cupath_hit_read(hit_of(self), &error);
    PyEval_RestoreThread(thread);
    if (status != CUPATH_OK)
        py_raise(self, status, error);
    return status == CUPATH_OK;
}

#define DEFINE_GETTER(name, form, value, reads_disk, meaning)                                      \
    static PyObject *get_##name(PyObject *self, void *Py_UNUSED(closure)) {                        \
        const cupath_hit *hit = hit_of(self);                                                      \
        record_writer writer = {0};                                                                \
        if (!hit)                                                                                  \
            return saved_field(self, #name);                                                       \
        if (!(reads_disk) || read_hit(self))                                                       \
            record_##form(&writer, NULL, value);                                                   \
        return py_written(&writer);                                                                \
    }
RECORD_HIT_FIELDS(DEFINE_GETTER)
RECORD_CANDIDATE_FIELDS(DEFINE_GETTER)

static PyObject *get_handle(PyObject *self, void *Py_UNUSED(closure)) {
    void *handle = hit_of(self) ? cupath_hit_handle(hit_of(self)) : NULL;
    PyObject *name = handle ? NULL : get_name(self, NULL);
    if (name)
        PyErr_Format(PyExc_AttributeError, "this hit is not loaded; use load(%R)", name);
    Py_XDECREF(name);
    return handle ? PyLong_FromVoidPtr(handle) : NULL;
}

static PyObject *new_cdll(PyObject *self) {
    PyObject *handle = get_handle(self, NULL);
    PyObject *ctypes = handle ? PyImport_ImportModule("ctypes") : NULL;
    PyObject *cdll = ctypes ? PyObject_CallMethod(ctypes, "CDLL", "NiO",
                                                  py_text(cupath_hit_path(hit_of(self))), 0, handle)
                            : NULL;
    Py_XDECREF(ctypes);
    Py_XDECREF(handle);
    return cdll;
}

/* The hit's CDLL, which becomes `offer` if it has none yet. */
static PyObject *kept_cdll(PyObject *self, PyObject *offer) {
    hit_object *object = (hit_object *)self;
    PyObject *cdll;
    PY_LOCK(self);
    if (!object->cdll)
        object->cdll = Py_XNewRef(offer);
    cdll = Py_XNewRef(object->cdll);
    PY_UNLOCK();
    return cdll;
}

static PyObject *get_cdll(PyObject *self, void *Py_UNUSED(closure)) {
    PyObject *cdll = kept_cdll(self, NULL);
    if (!cdll) {
        PyObject *offer = new_cdll(self);
        cdll = offer ? kept_cdll(self, offer) : NULL;
        Py_XDECREF(offer);
    }
    return cdll;
}

static PyObject *get_dependencies(PyObject *self, void *Py_UNUSED(closure)) {
    if (!hit_of(self))
        return saved_field(self, "dependencies");
    PyObject *list = PyList_New(0);
    const cupath_hit *dependency;
    for (size_t i = 0; list && (dependency = cupath_hit_dependency(hit_of(self), i)); i++)
        py_append(&list, py_hit(self, dependency, ((hit_object *)self)->owner));
    return py_tuple(list);
}

static PyObject *as_path(PyObject *self, PyObject *Py_UNUSED(args)) {
    return get_path(self, NULL);
}

static PyObject *represent(PyObject *self) {
    bool is_chosen = !hit_of(self) || cupath_hit_verdict(hit_of(self)) == CUPATH_CHOSEN;
    PyObject *format =
        PyUnicode_FromFormat("<cupath.Hit {0.kind} {0.name} from {0.source} at {0.path!r}%s>",
                             is_chosen ? "" : ", {0.verdict}");
    PyObject *text = format ? PyObject_CallMethod(format, "format", "(O)", self) : NULL;
    Py_XDECREF(format);
    return text;
}

static PyObject *identity_of(PyObject *self) {
    return Py_BuildValue("(NNN)", get_kind(self, NULL), get_name(self, NULL), get_path(self, NULL));
}

static PyObject *compare(PyObject *self, PyObject *other, int operation) {
    if (Py_TYPE(other) != Py_TYPE(self) || (operation != Py_EQ && operation != Py_NE))
        return Py_NewRef(Py_NotImplemented);
    PyObject *a = identity_of(self), *b = a ? identity_of(other) : NULL;
    PyObject *outcome = b ? PyObject_RichCompare(a, b, operation) : NULL;
    Py_XDECREF(a);
    Py_XDECREF(b);
    return outcome;
}

static Py_hash_t hash(PyObject *self) {
    PyObject *path = get_path(self, NULL);
    Py_hash_t value = path ? PyObject_Hash(path) : -1;
    Py_XDECREF(path);
    return value;
}

#define LIST_GETTER(name, form, value, reads_disk, meaning)                                        \
    {#name, get_##name, NULL, meaning, NULL},

static PyGetSetDef attributes[] = {
    /* clang-format off */
    RECORD_HIT_FIELDS(LIST_GETTER)
    RECORD_CANDIDATE_FIELDS(LIST_GETTER)
    /* clang-format on */
    {"handle", get_handle, NULL, "The loader's handle. Only after load().", NULL},
    {"cdll", get_cdll, NULL, "The library as a ctypes.CDLL. Only after load().", NULL},
    {"dependencies", get_dependencies, NULL,
     "What a library from load() or explain() directly brings with it.", NULL},
    {NULL, NULL, NULL, NULL, NULL},
};

/* A handle means nothing in another process, so it stays behind. */
static PyObject *reduce(PyObject *self, PyObject *Py_UNUSED(args)) {
    PyObject *fields = PyDict_New();
    for (const PyGetSetDef *field = attributes; fields && field->name; field++) {
        if (field->get == get_handle || field->get == get_cdll)
            continue;
        PyObject *value = field->get(self, NULL);
        if (!value || PyDict_SetItemString(fields, field->name, value) < 0)
            Py_CLEAR(fields);
        Py_XDECREF(value);
    }
    return fields ? Py_BuildValue(
                        "N(N)",
                        PyObject_GetAttrString(PyType_GetModule(Py_TYPE(self)), "_restore_hit"),
                        fields)
                  : NULL;
}

PyObject *py_restore_hit(PyObject *module, PyObject *fields) {
    return py_hit(module, NULL, fields);
}

static PyMethodDef methods[] = {
    {"__fspath__", as_path, METH_NOARGS, NULL},
    {"__reduce__", reduce, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "One component on disk. Usable as a path, and equal by kind, name and path."},
    {Py_tp_dealloc, (void *)destroy},
    {Py_tp_repr, (void *)represent},
    {Py_tp_richcompare, (void *)compare},
    {Py_tp_hash, (void *)hash},
    {Py_tp_getset, attributes},
    {Py_tp_methods, methods},
    {0, NULL},
};

PyType_Spec py_hit_spec = {
    .name = "cupath.Hit",
    .basicsize = sizeof(hit_object),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = slots,
};
