#include <stdlib.h>

// How often to repeat the main work: once, unless a benchmark asks for more.
static int rounds_of(int argc, char **argv) { return argc > 1 ? atoi(argv[1]) : 1; }
