/* cli/doctor.h - `mirc doctor`: checks each thing that mirc uses, and prints the command that mends it. */
#ifndef MIRC_DOCTOR_H
#define MIRC_DOCTOR_H
#include <stdbool.h>

/* Returns whether Rust can be compiled to PTX. The CUDA Toolkit and the driver are needed only for more than that. */
bool doctor_examine(void);
#endif
