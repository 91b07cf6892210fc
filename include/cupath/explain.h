/** @file
 * Why a component was chosen, or why none was. */
#ifndef CUPATH_EXPLAIN_H
#define CUPATH_EXPLAIN_H

#include <cupath/find.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The record of one search. It owns everything that it returns. */
typedef struct cupath_explanation cupath_explanation;

/** What became of a candidate. */
typedef enum cupath_verdict {
    CUPATH_CHOSEN = 0,   /**< It is the answer. */
    CUPATH_SHADOWED = 1, /**< It would work, but another comes first or fits better. */
    CUPATH_REJECTED = 2  /**< It cannot work. */
} cupath_verdict;

/** Runs the search of cupath_find() to the last source and keeps its verdicts. A miss or a bad
 * override is a success here: see cupath_explanation_failure(). */
CUPATH_API cupath_status cupath_explain(cupath_context *context, cupath_kind kind, const char *name,
                                        const char *arch, cupath_explanation **explanation,
                                        char **error);

/** Frees an explanation. */
CUPATH_API void cupath_explanation_free(cupath_explanation *explanation);

/** Candidate number `index` in search order, or NULL past the last. */
CUPATH_API const cupath_hit *cupath_explanation_candidate(const cupath_explanation *explanation,
                                                          size_t index);

/** Place number `index` in search order, or NULL past the last. Stores its source in `source`. */
CUPATH_API const char *cupath_explanation_place(const cupath_explanation *explanation, size_t index,
                                                cupath_source *source);

/** Place number `index` of those that could not be reached and were skipped, such as a dead network
 * mount, or NULL past the last. Stores the system's reason in `reason`. */
CUPATH_API const char *cupath_explanation_unreachable(const cupath_explanation *explanation,
                                                      size_t index, const char **reason);
/** The preferred CUDA major, or 0 if the machine gives no evidence. */
CUPATH_API int cupath_explanation_cuda(const cupath_explanation *explanation);

/** The evidence that chose that major, as a phrase. */
CUPATH_API const char *cupath_explanation_evidence(const cupath_explanation *explanation);

/** The message that cupath_find() fails with, or NULL if a candidate was chosen. */
CUPATH_API const char *cupath_explanation_failure(const cupath_explanation *explanation);

/** The same message without the places and the rejected candidates. */
CUPATH_API const char *cupath_explanation_advice(const cupath_explanation *explanation);

/** A candidate's verdict. Any other hit counts as chosen. */
CUPATH_API cupath_verdict cupath_hit_verdict(const cupath_hit *hit);

/** The reason for a candidate's verdict. Empty for any other hit. */
CUPATH_API const char *cupath_hit_reason(const cupath_hit *hit);

/** The word for `verdict`, such as `shadowed`; NULL past the last verdict. */
CUPATH_API const char *cupath_verdict_name(cupath_verdict verdict);

#ifdef __cplusplus
}
#endif
#endif
