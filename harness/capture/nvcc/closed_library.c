// Stands in for one of NVIDIA's closed libraries. closed_libraries.cpp builds it on the user's
// machine, and gives it TITLE, SONAMES, DRIVER_VARIABLE and functions.inc.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HIDDEN __attribute__((visibility("hidden")))

struct Function {
  void* target;
  const char* name;
};

HIDDEN extern struct Function first_function[], end_of_functions[];

// Each function jumps to its target with its arguments untouched. Until it has another, that is
// `missing`, which calls `stop` with the function's entry.
__asm__(
#ifdef __x86_64__
    ".macro jump\n lea 1f(%rip), %r11\n jmp *(%r11)\n.endm\n"
    ".text\nmissing:\n mov %r11, %rdi\n jmp stop\n"
#else
    ".macro jump\n adrp x16, 1f\n add x16, x16, :lo12:1f\n ldr x17, [x16]\n br x17\n.endm\n"
    ".text\nmissing:\n mov x0, x16\n b stop\n"
#endif
    ".macro forward name\n"
    ".text\n.globl \\name\n.type \\name, %function\n\\name:\n jump\n"
    ".data\n1: .quad missing, 2f\n"
    ".section .rodata\n2: .asciz \"\\name\"\n"
    ".endm\n"
    ".data\n.balign 8\nfirst_function:\n"
#include "functions.inc"
    ".data\nend_of_functions:\n.text\n");

static const char* const sonames[] = {SONAMES};
static int has_gpu;

HIDDEN void stop(const struct Function* function) {
  fflush(NULL);
  if (has_gpu) {
    fprintf(stderr, "kerndiff: %s is in " TITLE ", and no %s on the library path has it\n",
            function->name, sonames[0]);
  } else {
    fprintf(stderr, "kerndiff: %s is in " TITLE ", which runs only on a GPU\n", function->name);
  }
  _exit(EXIT_FAILURE);
}

__attribute__((constructor)) static void find_targets(void) {
  const char* driver = getenv(DRIVER_VARIABLE);
  has_gpu = driver != NULL && *driver != '\0' && strstr(driver, "/libkerndiff-emulator.so") == NULL;
  for (size_t index = 0; has_gpu && index < sizeof sonames / sizeof *sonames; ++index) {
    void* library = dlopen(sonames[index], RTLD_LAZY);
    for (struct Function* function = first_function; library && function != end_of_functions;
         ++function) {
      void* target = dlsym(library, function->name);
      function->target = target ? target : function->target;
    }
  }
}
