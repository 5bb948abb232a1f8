// Preprocessed to learn a compiler's predefined macros.
