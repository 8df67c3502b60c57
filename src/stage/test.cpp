#include "stage/test.hpp"

#include "gate/objections.hpp"
#include "git/index.hpp"
#include "git/submodules.hpp"
#include "stage/by_products.hpp"
#include "stage/site.hpp"
#include "stage/worktree.hpp"
#include "util/clock.hpp"

namespace okstra {
namespace {

/// `before` is what the worktree holds now.
Tested test_content(Session& session, const OpenStage& stage, const Site& site, Content before) {
  const auto& [state, card, git] = stage;
  if (const auto edited = edited_submodules(git); !edited.empty()) {
    throw refusal("{} has uncommitted edits in the submodule {}, which no receipt could cover",
                  card.label, quoted_list(edited))
        .hint("commit them in the submodule, or undo them")
        .hint("if the build makes them: git config submodule.NAME.ignore dirty");
  }
  for (bool is_rerun = false;; is_rerun = true) {
    Receipt receipt{.tree = before.tree, .stage = card.stage, .at = timestamp()};
    auto unstaged = noting_by_products(session, git, stage.card.scope, before.untracked, [&] {
      receipt.validation = run_commands(site, stage.card.post, "post command");
    });
    auto after = content_with(session, git, card, std::move(unstaged));
    if (after.tree == before.tree) {
      write_receipt(session.task, receipt);
      return {std::move(after), std::move(receipt)};
    }
    const auto changed =
        quoted_list(session.workspace.repository().changed_paths(before.tree, after.tree));
    if (is_rerun) {
      throw refusal("{} earned no receipt: {} changed during both runs", card.label, changed)
          .hint("a receipt needs a run that changes nothing; ignore what changes every time");
    }
    session.user->tell(fmt::format("{} changed while the tests ran, so they run again", changed));
    before = std::move(after);
  }
}

}  // namespace

OpenStage open_stage(Session& session, std::string_view stage) {
  auto state = session.task.load();
  auto card = card_of(state, stage);
  if (card.status != Status::started) {
    throw closed_stage(card);
  }
  if (!state.progress(stage).prepared) {
    throw refusal("the worktree of {} is not ready", card.label)
        .hint("finish starting it: git okstra stage start {}", stage);
  }
  auto git = open_worktree(session, state.progress(stage).start);
  renew_card(session.task, card.stage);
  return {std::move(state), std::move(card), std::move(git)};
}

Tested test_stage(Session& session, const OpenStage& stage) {
  const auto& [state, card, git] = stage;
  const auto site = consented_site(session, state, git, card.stage);
  if (state.progress(card.stage).needs_setup) {
    noting_by_products(session, git, {card.scope.patterns}, untracked_paths(git),
                       [&] { run_setup(site, state.plan); });
    session.record(Prepared{card.stage});
  }
  return test_content(session, stage, site, read_content(session, git, card));
}

Tested ensure_receipt(Session& session, const OpenStage& stage, Content content) {
  if (auto receipt = find_receipt(session.task, content.tree, stage.card.post)) {
    return {std::move(content), std::move(*receipt)};
  }
  const auto& [state, card, git] = stage;
  if (state.progress(card.stage).needs_setup) {
    return test_stage(session, stage);
  }
  return test_content(session, stage, consented_site(session, state, git, card.stage),
                      std::move(content));
}

}  // namespace okstra
