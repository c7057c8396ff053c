// Heavy templates: comdats, unions, containers and exceptions thrown through many frames.
#include <iostream>
#include <nlohmann/json.hpp>

#include "rounds.h"

using nlohmann::json;

int main(int argc, char **argv) {
  json document = json::parse(R"({"name": "wyrm \u00e9", "sizes": [1, -2, 3.25e10], "inner": {"yes": true, "no": null}})");
  document["sizes"].push_back(18446744073709551615u);
  document["inner"]["pointer"] = "i32* is only text here";
  std::cout << document.dump(2) << '\n';

  std::vector<std::uint8_t> packed = json::to_cbor(document);
  std::cout << packed.size() << " bytes, same: " << (json::from_cbor(packed) == document) << '\n';

  std::size_t length = 0;
  for (int round = rounds_of(argc, argv); round > 0; round--) {
    document["round"] = round;
    std::string text = json::from_cbor(json::to_cbor(document)).dump();
    document = json::parse(text);
    length += text.size();
  }
  std::cout << length << " characters\n";

  for (const char *text : {"[1, 2", R"({"other": 1})", R"({"name": 1})"}) {
    try {
      std::cout << json::parse(text).at("name").get<std::string>() << '\n';
    } catch (const json::exception &error) {
      std::cout << error.what() << '\n';
    }
  }
}
