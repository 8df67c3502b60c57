#pragma once

#include <map>
#include <string>
#include <string_view>

#include "contracts/brief.hpp"
#include "git/workspace.hpp"
#include "ledger/task_key.hpp"

namespace okstra::prompts {

/// The `source-type` of a request that is a plan from elsewhere, and of one that is an issue.
inline constexpr std::string_view plan_source = "plan";
inline constexpr std::string_view issue_source = "issue";

/// What a brief says to its readers, and okstra does not read back.
struct BriefNotes {
  std::map<std::string, std::string> reasons;  ///< Why a lens matters, by its name.
  Strings augmentation;                        ///< What was added to the reporter's words.
};

/// `briefs/<group>/<id>.md` under the okstra root of this work tree.
Path brief_file(const Workspace& workspace, const TaskKey& key);

/// Writes a brief to the file of its group and id, and returns that. It refuses a brief that breaks
/// the contract, and never replaces one that asks for something else.
Path write_brief(Workspace& workspace, const contracts::Brief& brief, const BriefNotes& notes = {});

/// The same for a request, which is the brief's source material, under this key.
Path write_request_brief(Workspace& workspace, const TaskKey& key, contracts::Brief brief);

/// The source material of a brief that was read, out of its fence.
std::string request_of(const contracts::Brief& brief);

/// Whether the key has a brief, and that holds the request word for word.
bool has_brief_for(const Workspace& workspace, const TaskKey& key, std::string_view request);

/// In a fence, where none of it can be taken for a part of the document around it.
std::string word_for_word(std::string_view request);

/// A task id made of a request's first words: "add-a-json-flag". The same request gives the same
/// id.
std::string id_for_request(std::string_view request);

/// A brief's file, as it was read.
struct BriefSource {
  Path file;  ///< Absolute.
  std::string bytes;
};

BriefSource load_brief(const Path& file);

/// What the file says, as far as it is a brief at all.
contracts::Brief parse_brief(const BriefSource& source);

/// Refuses a brief that breaks its contract, with all that is wrong with it.
void check_brief_contract(Workspace& workspace, const BriefSource& source);

/// The same, and refuses one that this task type cannot use, or that would scan a path which is not
/// in the commit. Returns the warnings.
Strings check_brief(Workspace& workspace, const BriefSource& source, std::string_view type,
                    const Oid& commit);

}  // namespace okstra::prompts
