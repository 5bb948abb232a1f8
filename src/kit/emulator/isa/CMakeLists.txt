samebrot_add_layer(isa)
