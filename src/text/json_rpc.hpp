#pragma once

#include "text/value.hpp"
#include "util/files.hpp"

/// JSON-RPC 2.0 with one message a line and no batches, for either end of a connection.
namespace okstra::text::rpc {

// The protocol's own error codes.
inline constexpr int parse_error = -32700;
inline constexpr int invalid_request = -32600;
inline constexpr int method_not_found = -32601;
inline constexpr int invalid_params = -32602;
inline constexpr int internal_error = -32603;

/// The `error` of a response.
struct Fault {
  std::int64_t code = 0;
  std::string message;
  Value data;
};

struct Request {
  Value id;  ///< A text or an integer.
  std::string method;
  Value params;
};

struct Notification {
  std::string method;
  Value params;
};

struct Response {
  Value id;  ///< Null if that of the request could not be read.
  Value result;
  std::optional<Fault> fault;  ///< In place of the result.
};

/// A line that is no message, with the response that it is owed.
struct Malformed {
  Response response;
};

using Message = std::variant<Request, Notification, Response, Malformed>;

// Each is one line, with its newline.
std::string to_line(const Request& request);
std::string to_line(const Notification& notification);
std::string to_line(const Response& response);

/// Finds the messages in a stream, however its bytes are cut into pieces. Blank lines are passed
/// over. A line longer than the limit is malformed, and is never held in memory.
class Reader {
 public:
  explicit Reader(std::size_t line_limit = 4 * mebibyte) : line_limit_(line_limit) {}

  /// The messages that these bytes complete.
  std::vector<Message> feed(std::string_view bytes);

  /// At the end of the stream: the message of a last line that has no newline.
  std::vector<Message> finish() { return feed("\n"); }

 private:
  std::size_t line_limit_;
  std::string line_;
  bool is_too_long_ = false;
};

}  // namespace okstra::text::rpc
