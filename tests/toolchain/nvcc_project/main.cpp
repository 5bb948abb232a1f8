int run_kernel();

int main() { return run_kernel(); }
