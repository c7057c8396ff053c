#include "rc.h"

RC_SIG("ob>o") void *pick(void *first, void *second) {
  rc_destroy(first);
  return rc_copy(second);
}
