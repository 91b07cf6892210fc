#include "extension.h"

static cupath_status examine(cupath_context *context, void *diagnosis, char **error) {
    return cupath_doctor(context, diagnosis, error);
}

static void free_diagnosis(void *diagnosis) {
    cupath_diagnosis_free(diagnosis);
}

static bool probe_drivers(PyObject *self, cupath_diagnosis *diagnosis, double seconds) {
    char *error;
    cupath_status status = cupath_diagnosis_can_probe(diagnosis, &error);
    PyObject *runner = status == CUPATH_OK ? PyImport_ImportModule("cupath._probe")
                                           : py_raise(self, status, error);
    const char *driver;
    for (size_t i = 0; runner && (driver = cupath_diagnosis_probe_target(diagnosis, i)); i++) {
        PyObject *outcome = PyObject_CallMethod(runner, "run", "Nd", py_text(driver), seconds);
        const char *output;
        int timed_out;
        if (outcome && PyArg_ParseTuple(outcome, "yp", &output, &timed_out)) {
            status = cupath_diagnosis_add_probe(diagnosis, i, output, timed_out, &error);
            if (status != CUPATH_OK)
                py_raise(self, status, error);
        }
        Py_XDECREF(outcome);
        if (PyErr_Occurred())
            break;
    }
    Py_XDECREF(runner);
    return !PyErr_Occurred();
}

const char py_doctor_doc[] =
    "doctor($self, /, *, probe=False, timeout=20)\n--\n\n"
    "Examine the machine, and return what will be used and what is wrong.\n\n"
    "With `probe`, also call the real driver in a child process, for at most `timeout` seconds.";

PyObject *py_doctor(PyObject *self, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"probe", "timeout", NULL};
    int probe = 0;
    double seconds = CUPATH_PROBE_SECONDS;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "|$pd:doctor", keywords, &probe, &seconds))
        return NULL;
    if (!(seconds > 0))
        return PyErr_Format(PyExc_ValueError, "timeout must be above 0");
    cupath_diagnosis *diagnosis = NULL;
    bool examined = py_run(self, examine, (void *)&diagnosis);
    PyObject *owner = examined ? py_owner(diagnosis, free_diagnosis) : NULL;
    record_writer writer = {.self = self, .owner = owner};
    if (owner && (!probe || probe_drivers(self, diagnosis, seconds)))
        record_diagnosis(&writer, diagnosis);
    Py_XDECREF(owner);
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
