samebrot_add_layer(fractal)
