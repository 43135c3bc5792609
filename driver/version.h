/* The one place that says offcc's version. The man page and the package take it from here. */
#ifndef OFFCC_VERSION_H
#define OFFCC_VERSION_H

#define OFFCC_VERSION "0.1.0"

#endif
