#include "extension.h"

typedef struct examination {
    PyObject *runner;  /* The module cupath._probe, or NULL not to probe. */
    double seconds;    /* 0 for the defaults. */
    PyObject *outcome; /* The last child's, which holds its output. */
    cupath_diagnosis *diagnosis;
} examination;

/* Takes the reference to `subject`. Returns NULL with an exception set. */
static const char *run_child(examination *call, const char *function, PyObject *subject,
                             double usual_seconds, bool *timed_out) {
    const char *output = NULL;
    int is_late = 0;
    Py_XDECREF(call->outcome);
    call->outcome = PyObject_CallMethod(call->runner, function, "Nd", subject,
                                        call->seconds > 0 ? call->seconds : usual_seconds);
    if (!call->outcome || !PyArg_ParseTuple(call->outcome, "yp", &output, &is_late))
        return NULL;
    *timed_out = is_late;
    return output;
}

static const char *probe_package(void *data, const char *package, const char *const *command,
                                 bool *timed_out) {
    (void)package;
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *words = PyList_New(0);
    for (; words && *command; command++) {
        PyObject *word = py_text(*command);
        if (!word || PyList_Append(words, word) < 0)
            Py_CLEAR(words);
        Py_XDECREF(word);
    }
    const char *output = run_child(data, "run", words, CUPATH_PACKAGE_PROBE_SECONDS, timed_out);
    PyGILState_Release(state);
    return output;
}

static cupath_status examine(cupath_context *context, void *data, char **error) {
    examination *call = data;
    return cupath_doctor_probing(context, call->runner ? probe_package : NULL, call,
                                 &call->diagnosis, error);
}

static void free_diagnosis(void *diagnosis) {
    cupath_diagnosis_free(diagnosis);
}

static bool probe_drivers(PyObject *self, examination *call) {
    const char *driver;
    for (size_t i = 0; (driver = cupath_diagnosis_probe_target(call->diagnosis, i)); i++) {
        bool timed_out = false;
        const char *output =
            run_child(call, "run_driver", py_text(driver), CUPATH_PROBE_SECONDS, &timed_out);
        if (!output)
            return false;
        char *error;
        cupath_status status =
            cupath_diagnosis_add_probe(call->diagnosis, i, output, timed_out, &error);
        if (status != CUPATH_OK) {
            py_raise(self, status, error);
            return false;
        }
    }
    return true;
}

const char py_doctor_doc[] =
    "doctor($self, /, *, probe=False, timeout=None)\n--\n\n"
    "Examine the machine, and return what will be used and what is wrong.\n\n"
    "With `probe`, also import each package, use the GPU and call the driver, in child processes. "
    "Each has `timeout` seconds: by default 120 for a package, and 20 for the driver.";

PyObject *py_doctor(PyObject *self, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"probe", "timeout", NULL};
    int probe = 0;
    PyObject *timeout = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "|$pO:doctor", keywords, &probe, &timeout))
        return NULL;
    examination call = {.seconds = timeout == Py_None ? 0 : PyFloat_AsDouble(timeout)};
    if (timeout != Py_None && !(call.seconds > 0))
        return PyErr_Occurred() ? NULL : PyErr_Format(PyExc_ValueError, "timeout must be above 0");
    if (probe && (call.runner = PyImport_ImportModule("cupath._probe")) == NULL)
        return NULL;
    bool examined = py_run(self, examine, &call);
    PyObject *owner = examined ? py_owner(call.diagnosis, free_diagnosis) : NULL;
    record_writer writer = {.self = self, .owner = owner};
    if (owner && (!probe || probe_drivers(self, &call)))
        record_diagnosis(&writer, call.diagnosis);
    Py_XDECREF(owner);
    Py_XDECREF(call.outcome);
    Py_XDECREF(call.runner);
    return py_written(&writer);
}

PyObject *py_call_driver(PyObject *module, PyObject *path) {
    (void)module;
    PyObject *bytes = NULL;
    if (!PyUnicode_FSConverter(path, (void *)&bytes))
        return NULL;
    char *answer = cupath_probe(PyBytes_AsString(bytes));
    Py_DECREF(bytes);
    PyObject *result = answer ? PyBytes_FromString(answer) : PyErr_NoMemory();
    cupath_string_free(answer);
    return result;
}
