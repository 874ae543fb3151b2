// Stands in for Android's libc, so that glibc can load the AAR's libraries. It adds what glibc lacks.

int *__errno_location(void);

int *__errno(void) { return __errno_location(); }

int __system_property_get(const char *name, char *value) {
  (void)name;
  *value = 0;
  return 0;
}
