samebrot_add_layer(ptxas EMULATOR TOGETHER
  SOURCES choice.cpp constants.cpp dataflow.cpp doubts.cpp editor.cpp factors.cpp graph.cpp
    miscompiled.cpp options.cpp products.cpp rewrite.cpp
  USES machine)
