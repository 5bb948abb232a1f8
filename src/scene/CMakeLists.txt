target_sources(samebrot_render PRIVATE decimal.cpp)
