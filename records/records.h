/* Each result of the library, described once for JSON and Python. A new field is a line here and an
 * annotation in its Python class. */
#ifndef RECORDS_H
#define RECORDS_H

#include "writer.h"

/* X(NAME, how it is written, its value for `hit`, whether that reads the disk, what it means) */
/* clang-format off */
#define RECORD_HIT_FIELDS(X)                                                                        \
    X(kind, text, cupath_kind_name(cupath_hit_kind(hit)), false,                                    \
      "'lib', 'header', 'tool', 'static' or 'bitcode'.")                                            \
    X(name, text, cupath_hit_name(hit), false, "The catalog's spelling of the name.")               \
    X(path, text, cupath_hit_path(hit), false, "The absolute path, with links unresolved.")         \
    X(version, text, cupath_hit_version(hit), true, "The version, or None. Read on first use.")     \
    X(cuda, known_number, cupath_hit_cuda(hit), true,                                               \
      "The CUDA major it was built for, or None. Read on first use.")                               \
    X(source, text, cupath_source_name(cupath_hit_source(hit)), false,                              \
      "Where it was found, such as 'wheel'.")                                                       \
    X(variable, text, cupath_hit_variable(hit), false,                                              \
      "The environment variable that led to it, or None.")

/* Those that JSON has only for the candidates of an explanation. */
#define RECORD_CANDIDATE_FIELDS(X)                                                                  \
    X(verdict, text, cupath_verdict_name(cupath_hit_verdict(hit)), false,                           \
      "'chosen', 'shadowed' or 'rejected'.")                                                        \
    X(reason, text, cupath_hit_reason(hit), false, "Why a candidate in explain() got its verdict.")
/* clang-format on */

/* Writes "findings" into the open record. */
void record_findings(record_writer *writer, const cupath_report *report);
/* Writes "nodes" and "shortfall", and for JSON "ok". */
void record_gate(record_writer *writer, const cupath_report *report);

/* Each writes one whole record. */
void record_explanation(record_writer *writer, const cupath_explanation *explanation);
void record_diagnosis(record_writer *writer, const cupath_diagnosis *diagnosis);
void record_forecast(record_writer *writer, const cupath_forecast *forecast);
void record_comparison(record_writer *writer, const cupath_comparison *comparison);
void record_bundle(record_writer *writer, const cupath_bundle *bundle);
void record_view(record_writer *writer, const cupath_view *view);

#endif
