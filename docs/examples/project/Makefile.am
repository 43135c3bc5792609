noinst_LIBRARIES = libfill.a
libfill_a_SOURCES = fill.c

lib_LTLIBRARIES = libsum.la
libsum_la_SOURCES = sum.c

bin_PROGRAMS = squares
squares_SOURCES = squares.c vector.h
squares_LDADD = libfill.a libsum.la
