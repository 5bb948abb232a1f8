// Fails if the process flushes subnormals, as one that is linked with fast-math does.
extern "C" float halve(float x);
float twice(float x);

int main() { return twice(halve(0x1p-126F)) == 0x1p-126F ? 0 : 1; }
