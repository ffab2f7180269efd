/* support/version.h - The release. The Makefile reads it from here too. */
#ifndef MIRC_VERSION_H
#define MIRC_VERSION_H
#define MIRC_VERSION "0.1.0"
#endif
