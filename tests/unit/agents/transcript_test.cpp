#include "agents/transcript.hpp"

#include <fmt/format.h>

#include "support/catch.hpp"

namespace okstra::agents {
namespace {

/// "kind: text" for each entry, which has to be the same however the output is cut.
Strings shown(std::string_view program, const Strings& lines) {
  const auto output = join(lines, "\n");
  const auto read_in_pieces = [&](std::size_t size) {
    Transcript transcript(program);
    Entries entries;
    for (std::size_t at = 0; at < output.size(); at += size) {
      append(entries, transcript.feed(std::string_view(output).substr(at, size)));
    }
    append(entries, transcript.finish());
    return mapped(entries, [](const Entry& entry) {
      return fmt::format("{}: {}", entry_kind_names[entry.kind], entry.text);
    });
  };
  CHECK(read_in_pieces(1) == read_in_pieces(output.size()));
  return read_in_pieces(1);
}

TEST_CASE("a command's lines are shown without control codes, and the last needs no newline") {
  CHECK(shown("command", {"\x1b]0;title\aone\r", "", "  \x1b[2Jtwö", "{\"type\": 3}"}) ==
        Strings{"says: one", "says:   twö", "says: {\"type\": 3}"});
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): an event may be longer than a line
TEST_CASE("claude's words, tools and retries are shown, and its answer only once") {
  CHECK(
      shown("claude",
            {R"({"type":"system","subtype":"init"})",
             R"({"type":"assistant","message":{"content":[{"type":"thinking","thinking":"Hm"},)"
             R"({"type":"tool_use","name":"Edit","input":{"file_path":"/a/b/c/src/x.c"}}]}})",
             R"({"type":"user","message":{"content":[{"type":"tool_result","is_error":true,)"
             R"("content":[{"type":"text","text":"no such file"}]}]}})",
             R"({"type":"system","subtype":"api_retry"})", "{ a plugin's notice",
             R"({"type":"assistant","message":{"content":[{"type":"text","text":"\u001b[1mOK"}]}})",
             R"({"type":"result","result":"\u001b[1mOK"})"}) ==
      Strings{"thinks: Hm", "does: Edit: …/c/src/x.c", "sees: failed\nno such file",
              "notice: trying again: got no response from the API", "notice: { a plugin's notice",
              "says: OK"});
  CHECK(shown("claude", {R"({"type":"result","result":"OK"})"}) == Strings{"says: OK"});
}

TEST_CASE("codex's command is shown when it starts, and the end of its output afterwards") {
  CHECK(shown("codex",
              {R"({"type":"item.started","item":{"type":"command_execution","command":"make"}})",
               R"({"type":"item.completed","item":{"type":"command_execution","command":"make",)"
               R"("aggregated_output":"1\n2\n3\n4\n\n5\n6\n","status":"completed"}})",
               R"({"type":"item.completed","item":{"type":"file_change",)"
               R"("changes":[{"path":"a.c","kind":"add"}]}})",
               R"({"type":"item.completed","item":{"type":"agent_message","text":"Done"}})",
               R"({"type":"turn.completed"})"}) == Strings{"does: run: make",
                                                           "sees: (2 lines left out)\n3\n4\n5\n6",
                                                           "does: add: a.c", "says: Done"});
}
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST_CASE("gemini's fragments are joined, and its copy of the prompt is left out") {
  CHECK(shown("gemini", {R"({"type":"message","role":"user","content":"You are"})",
                         R"({"type":"message","role":"assistant","content":"Let me lo"})",
                         R"({"type":"message","role":"assistant","content":"ok.\nNow"})",
                         R"({"type":"tool_use","tool_name":"glob","parameters":{"pattern":"*.c"}})",
                         R"({"type":"tool_result","status":"error","error":{"message":"denied"}})",
                         R"({"type":"message","role":"assistant","content":"Done"})"}) ==
        Strings{"says: Let me look.", "says: Now", "does: glob: *.c", "sees: failed\ndenied",
                "says: Done"});
}

TEST_CASE("an ACP agent's call is shown once it is known, and only once") {
  const auto update = [](std::string_view kind, std::string_view more) {
    return fmt::format(R"({{"params":{{"update":{{"sessionUpdate":"{}",{}}}}}}})", kind, more);
  };
  const std::string call = R"("toolCallId":"1","kind":"execute","title":"bash",)";
  const auto running =
      update("tool_call_update", call + R"("status":"in_progress","rawInput":{"command":"make"})");
  CHECK(shown("acp", {update("agent_thought_chunk", R"("content":{"text":"H"})"),
                      update("agent_thought_chunk", R"("content":{"text":"m"})"),
                      update("agent_message_chunk", R"("content":{"text":"Building"})"),
                      update("tool_call", call + R"("status":"pending","rawInput":{"cwd":"/a"})"),
                      running, running,
                      update("tool_call_update",
                             call + R"("status":"failed","content":[{"content":{"text":"no"}}])"),
                      R"({"error":{"message":"Internal error","data":{"details":"429 wait"}}})"}) ==
        Strings{"thinks: Hm", "says: Building", "does: execute: make", "sees: failed\nno",
                "notice: got HTTP 429: Internal error: 429 wait"});
}

}  // namespace
}  // namespace okstra::agents
