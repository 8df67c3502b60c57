#include "util/text.hpp"

#include "support/catch.hpp"
#include "support/helpers.hpp"
#include "util/hash.hpp"
#include "util/json.hpp"
#include "util/plain_json.hpp"
#include "util/process.hpp"
#include "util/unicode.hpp"

namespace okstra {

TEST_CASE("a quoted word reaches the shell unchanged") {
  const std::string word = GENERATE("", "plain", "it's $HOME `id` \"a\"\n*", "한 글");
  CHECK(run_process({.arguments = shell_arguments("printf %s " + shell_quote(word))}).out == word);
}

TEST_CASE("the nearest word forgives a typo and an abbreviation") {
  const Strings words{"performance", "security", "dx"};
  CHECK(nearest("secruity", words) == "security");
  CHECK(nearest("perf", words) == "performance");
  CHECK(nearest("banana", words).empty());
}

TEST_CASE("printable text has no control codes") {
  CHECK(printable("a\x1b[31mb\x1b]0;title\ac\r\td\n") == "abc\td\n");
  CHECK(single_line(" a\n\tb ") == "a b");
}

TEST_CASE("Korean takes two columns a syllable, however it was typed") {
  CHECK(composed("\u1112\u1161\u11ab") == "한");
  CHECK(display_width("한a") == 3);
  CHECK(clipped("한글한글", 6) == "한글…");
  CHECK(display_width("\u1112\u1161\u11ab") == 2);
  CHECK(clipped("\u1112\u1161\u11ab\u1100\u1173\u11af", 3) == "\u1112\u1161\u11ab…");
}

TEST_CASE("an emoji takes two columns, however many characters make it") {
  for (const auto* emoji : {"🚀", "👍🏽", "👩\u200d💻", "🇰🇷", "❤\ufe0f", "1\ufe0f\u20e3"}) {
    CHECK(display_width(emoji) == 2);
  }
  CHECK(display_width("🇰🇷🇰🇷e\u0301") == 5);
}

TEST_CASE("the hash is SHA-256") {
  CHECK(sha256("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_CASE("JSON keeps its order and its kinds") {
  const std::string text = R"({"z":[1,2.5,"3",true,null,{}],"a":{"b":[]}})";
  CHECK(to_json(parse_json(text, "text")) == text);
}

TEST_CASE("indented JSON keeps the layout that snapshots were hashed in") {
  CHECK(to_pretty_json(parse_json(R"({"a":[1,[],{"b":"é\n\u0001"}],"c":{}})", "text")) ==
        "{\n  \"a\": [\n    1,\n    [],\n    {\n      \"b\": \"é\\n\\u0001\"\n    }\n  ],\n"
        "  \"c\": {}\n}\n");
}

TEST_CASE("plain JSON reads as nlohmann reads it, whatever byte is changed") {
  const std::string sample = R"( {"a": [0, -10, true, false, null, [], {}], "é\n\/": "\"x\\"} )";
  REQUIRE(read_plain_json(sample));
  for (std::size_t at = 0; at < sample.size(); ++at) {
    for (int byte = 0; byte < 256; ++byte) {
      auto text = sample;
      text[at] = static_cast<char>(byte);
      if (const auto plain = read_plain_json(text)) {
        CAPTURE(text);
        // A fraction is not plain, so nlohmann reads all of the list.
        REQUIRE(to_json(*plain) == to_json(parse_json("[0.5," + text + "]", "text").items()[1]));
      }
    }
  }
}

TEST_CASE("a repeated JSON key is written as it is read") {
  const auto value = parse_json(R"({"a":1,"a":2})", "text");
  CHECK(value["a"].integer() == 1);
  CHECK(to_json(value) == R"({"a":1})");
}

TEST_CASE("JSON past a limit, or of a newer schema, is refused by name") {
  CHECK(mentions(failure_of([] { parse_json(std::string(65, '['), "x"); }), "limit of 64"));
  CHECK(mentions(failure_of([] { parse_versioned(R"({"schema":2})", "x"); }), "x has schema 2"));
  CHECK(parse_versioned(R"({"a":1})", "x")["a"].integer() == 1);
}

}  // namespace okstra
