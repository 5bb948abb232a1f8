samebrot_add_layer(hazards TOGETHER
  SOURCES mailbox_$<IF:$<PLATFORM_ID:Windows>,windows,linux>.cpp reader.cpp sarif.cpp
  USES audit launcher
  LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
