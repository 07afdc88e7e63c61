// The default entry point. It is alone in its object file, so that a program's own `main` wins.
#include <caml/callback.h>

int main(int argc, char **argv) {
    (void)argc;
    caml_main(argv);
    caml_shutdown();
    return 0;
}
