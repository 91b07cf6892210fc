/* What NVIDIA records in an ELF file's notes. */
#ifndef CP_ELF_NOTES_H
#define CP_ELF_NOTES_H

#include "base/version.h"
#include "formats/elf.h"

/* The branches of the kernel module that a libcuda can run on, as text, from its
 * .note.cuda.fwd_compatibility. Empty where it does not say. `binary` is sound, and was read from
 * the same input. */
cp_vector cp_elf_served_branches(cp_input *input, const cp_binary *binary);

/* The CUDA release that the same note gives as the driver's own, or unknown. */
cp_version cp_elf_driver_release(cp_input *input, const cp_binary *binary);

#endif
