/* What the fuzz targets share. Each defines fuzz(), and aborts where a reader breaks a promise. */
#ifndef FUZZ_H
#define FUZZ_H

#include "base/text.h"
#include "catalog/processors.h"
#include "formats/binary.h"

#include <stdlib.h>

#define REQUIRE(promise) ((promise) ? (void)0 : abort())

typedef struct sample {
    cp_arena *arena;
    const unsigned char *bytes;
    size_t size;
} sample;

void fuzz(sample given);

/* The sample as an open file. If it ends in `!`, the file has shrunk since it was examined. */
void open_sample(sample given, cp_input *input);

/* As far as its first NUL, with nothing readable after that. */
const char *text_of(sample given);

/* These read every string to its end, so that the sanitizer sees a bad one. */
void use_text(const char *text);
void use_binary(const cp_binary *binary);
void use_texts(const cp_vector *texts);
void use_imports(const cp_vector *imports);

#endif
