#include "extension.h"

typedef struct explain_call {
    py_question question;
    cupath_explanation *explanation;
} explain_call;

static cupath_status explain(cupath_context *context, void *call, char **error) {
    explain_call *asked = call;
    return cupath_explain(context, asked->question.kind, asked->question.name, asked->question.arch,
                          &asked->explanation, error);
}

static void free_explanation(void *explanation) {
    cupath_explanation_free(explanation);
}

static PyObject *convert(PyObject *self, cupath_explanation *explanation) {
    record_writer writer = {.self = self, .owner = py_owner(explanation, free_explanation)};
    if (writer.owner)
        record_explanation(&writer, explanation);
    Py_XDECREF(writer.owner);
    return py_written(&writer);
}

const char py_explain_doc[] =
    "explain($self, /, kind, name=None, *, arch=None)\n--\n\n"
    "Run the search of find() to the last source, and return its places and verdicts.\n\n"
    "A miss raises nothing: see Explanation.failure.";

PyObject *py_explain(PyObject *self, PyObject *args, PyObject *kwargs) {
    explain_call call = {0};
    if (!py_parse_question(self, args, kwargs, "s|z$z:explain", &call.question))
        return NULL;
    if (!py_run(self, explain, &call))
        return NULL;
    return convert(self, call.explanation);
}
