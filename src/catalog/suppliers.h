/* Who brings a library that a package links and does not carry. */
#ifndef CP_SUPPLIERS_H
#define CP_SUPPLIERS_H

#include "catalog/catalog.h"

/* Whether a wheel may count on every Linux for this library. */
bool cp_is_manylinux_library(const char *soname);

/* Whether installing NVIDIA's package of one product installs the other, or they are the same. */
bool cp_product_brings(const cp_product *product, const cp_product *other);

/* conda's packages that bring all of the toolkit's libraries, as a list. */
extern const char cp_conda_toolkits[];

/* The package on PyPI that has an extra for each of the toolkit's products, and one for all. */
extern const char cp_toolkit_wheel[];

#endif
