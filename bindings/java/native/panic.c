// Makes the library panic, and exits with 0 if it comes back wanting to throw. No JVM for ARM is at hand, so this
// program is one, with a single function.

void _exit(int status);
void Java_policyc_Native_panic(void *env, void *class);

enum { EXCEPTION_CHECK = 228, FUNCTIONS = 256 };

static int asked;

// With an exception pending already, the library has no more to ask.
static unsigned char exception_check(void) {
  asked = 1;
  return 1;
}

void run(void) {
  static void *functions[FUNCTIONS] = {[EXCEPTION_CHECK] = exception_check};
  void *env = functions;
  Java_policyc_Native_panic(&env, &env);
  _exit(!asked);
}
