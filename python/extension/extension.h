/* What the files of the extension share. Only the limited API of Python 3.10 may be used. */
#ifndef PY_EXTENSION_H
#define PY_EXTENSION_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "records.h"

/* Each is a method of Context and, on the default context, a function of the module. X(find)
 * stands for py_find() and its docstring py_find_doc; cupath/__init__.pyi gives its types. */
/* clang-format off */
#define PY_METHODS(X) \
    X(find)           \
    X(load)           \
    X(load_all)       \
    X(explain)        \
    X(list)           \
    X(view)           \
    X(env)            \
    X(bundle)         \
    X(doctor)         \
    X(clear)          \
    X(check)          \
    X(check_requirements) \
    X(freeze)         \
    X(verify)         \
    /* Add a method above. */
/* clang-format on */

/* `self` is a Context or the module. */
#define PY_DECLARE(name)                                                                           \
    PyObject *py_##name(PyObject *self, PyObject *args, PyObject *kwargs);                         \
    extern const char py_##name##_doc[];
PY_METHODS(PY_DECLARE)
#undef PY_DECLARE

/* Guards an object's fields where no GIL does. */
#ifdef Py_GIL_DISABLED
#define PY_LOCK(object) Py_BEGIN_CRITICAL_SECTION(object)
#define PY_UNLOCK() Py_END_CRITICAL_SECTION()
#else
#define PY_LOCK(object) {
#define PY_UNLOCK() }
#endif

enum py_object {
    PY_HIT_TYPE,
    PY_DEFAULT_CONTEXT, /* See context.c. NULL before the first use. */
    PY_OBJECT_COUNT
};

/* The module's objects, by `enum py_object`. `self` is the module or an instance of its types. */
PyObject **py_state(PyObject *self);

extern PyMethodDef py_methods[];
extern PyType_Spec py_context_spec;
extern PyType_Spec py_hit_spec;

/* context.c */

/* A call into the library. It runs without the GIL, so it must touch no Python object. */
typedef cupath_status (*py_operation)(cupath_context *context, void *call, char **error);

/* Runs `operation` on the context of `self`, and raises if it fails. The default context is made
 * anew whenever the environment or sys.path has changed. */
bool py_run(PyObject *self, py_operation operation, void *call);

/* Calls `method` on a new Context made of the keywords that are its options, or on the default
 * context if there are none. */
PyObject *py_with_options(PyObject *module, PyCFunctionWithKeywords method, PyObject *args,
                          PyObject *kwargs);

/* errors.c */

/* Puts the exception classes in the module, unless they are there. */
bool py_add_errors(PyObject *module);

/* Raises the exception for `status` and frees `error`. Returns NULL. */
PyObject *py_raise(PyObject *self, cupath_status status, char *error);

/* convert.c */

/* A str as os.fsdecode() gives it, or None for NULL. */
PyObject *py_text(const char *text);

/* Appends to a list and takes over the reference to `item`. A NULL item clears `*list`, as any
 * failure does, and leaves its exception set. */
void py_append(PyObject **list, PyObject *item);

/* Turns a list into a tuple and takes over the reference to it. NULL gives NULL. */
PyObject *py_tuple(PyObject *list);

/* The paths of a tuple as C strings. Start from all zeros. */
typedef struct py_paths {
    const char **items; /* Ends with NULL. */
    PyObject *encoded;  /* Owns the strings. */
} py_paths;

/* Takes anything that os.fspath() does. py_free_paths() must follow, even after a failure. */
bool py_read_paths(PyObject *tuple, py_paths *paths);
void py_free_paths(py_paths *paths);

/* The class of a record, or NULL with an exception: AttributeError if there is none of that name.
 */
PyObject *py_record_class(const char *name);

/* A capsule that calls `release` on `result` when it dies, or at once if it cannot be made. */
PyObject *py_owner(void *result, void (*release)(void *));

/* What `owner` was made for. */
void *py_owned(PyObject *owner);

/* hit.c */

/* A Hit that borrows `hit` from `owner`, and keeps that alive. */
PyObject *py_hit(PyObject *self, const cupath_hit *hit, PyObject *owner);

/* The Hit that was pickled as this dict. */
PyObject *py_restore_hit(PyObject *module, PyObject *fields);

/* doctor.c */

/* cupath_probe(), for the child that cupath._probe starts. */
PyObject *py_call_driver(PyObject *module, PyObject *path);

/* writer.c */

/* Zero it. For a record that holds hits, set the first two fields as for py_hit(). */
struct record_writer {
    PyObject *self, *owner;
    PyObject *open, *result;
    bool has_failed;
};

/* Ends the writing, and returns the record or NULL with an exception. */
PyObject *py_written(record_writer *writer);

/* find.c */

/* The arguments of find() and explain(). */
typedef struct py_question {
    cupath_kind kind;
    const char *name;
    const char *arch;
} py_question;

/* `format` is "ss|$z:FUNCTION". The strings are borrowed from the arguments. */
bool py_parse_question(PyObject *self, PyObject *args, PyObject *kwargs, const char *format,
                       py_question *question);

/* Refuses any argument. `format` is ":FUNCTION". */
bool py_parse_nothing(PyObject *args, PyObject *kwargs, const char *format);

#endif
