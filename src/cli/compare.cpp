// samebrot compare: whether two pictures, or two folders of them, have the same pixels.
#include "image/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "image/compare_folders.hpp"
#include "samebrot/error.hpp"
#include "support/output_file.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace samebrot::cli {
namespace {

namespace fs = std::filesystem;

struct CompareOptions {
  fs::path a;
  fs::path b;
  fs::path diff;
  bool json = false;
};

struct Verdict {
  bool same = false;
  std::string text{};
  Json fields = Json::object();
};

bool has_several_frames(const ImageComparison& result) {
  return result.first_frame != 0 || result.frames_a > 1 || result.frames_b > 1;
}

std::string in_frame(const ImageComparison& result) {
  return has_several_frames(result) ? fmt::format(" in frame {}", result.first_frame) : "";
}

std::string describe(const ImageComparison& result) {
  const std::string size = fmt::format("{}x{}", result.a.width, result.a.height);
  const bool several = has_several_frames(result);
  const std::string frame = in_frame(result);
  if (!result.same_size()) {
    return fmt::format("different: {} against {}x{}{}", size, result.b.width, result.b.height,
                       frame);
  }
  if (result.same()) {
    return several ? fmt::format("same: all pixels of {} frames (timing is not compared)",
                                 result.frames_a)
                   : fmt::format("same: all {} pixels", size);
  }
  std::string text = "different: ";
  if (result.frames_a != result.frames_b) {
    text += fmt::format("{} against {} frames; where both have one, ", result.frames_a,
                        result.frames_b);
  }
  if (result.differing_pixels == 0) return text + "no pixel differs";
  return text +
         fmt::format(
             "{} of {} pixels ({:.3g}%), first at ({}, {}){}, by up to {:.4g} of 255 (mean {:.3g})",
             result.differing_pixels, result.pixels,
             100.0 * static_cast<double>(result.differing_pixels) /
                 static_cast<double>(result.pixels),
             result.first_x, result.first_y, frame, result.largest_difference,
             result.mean_difference);
}

Json fields_of(const ImageComparison& result) {
  Json fields{{"same", result.same()},
              {"a", {{"width", result.a.width}, {"height", result.a.height}}},
              {"b", {{"width", result.b.width}, {"height", result.b.height}}}};
  if (result.same_size()) fields["differing_pixels"] = result.differing_pixels;
  if (result.differing_pixels != 0) {
    fields["first"] = {{"x", result.first_x}, {"y", result.first_y}};
    fields["largest_difference"] = result.largest_difference;
    fields["mean_difference"] = result.mean_difference;
  }
  if (!has_several_frames(result)) return fields;
  if (result.same_size()) fields["frames"] = {{"a", result.frames_a}, {"b", result.frames_b}};
  if (!result.same_size() || result.differing_pixels != 0) fields["frame"] = result.first_frame;
  return fields;
}

Progress watch(ProgressBar& bar) {
  return [&bar, &interrupted = catch_interrupts()](double fraction) {
    if (interrupted) throw Cancelled();
    bar.show(fraction);
  };
}

/// Pictures of unlike sizes have no difference picture.
ImageComparison compare_and_draw(const fs::path& a, const fs::path& b, const fs::path& picture) {
  ProgressBar bar;
  if (picture.empty()) return compare_images(a, b, {}, watch(bar));
  OutputFile file(picture);
  const ImageComparison result = compare_images(a, b, file.sink(), watch(bar));
  if (result.same_size()) file.commit();
  return result;
}

void note_picture(Verdict& verdict, const fs::path& picture, std::string_view subject) {
  if (picture.empty()) return;
  verdict.text += fmt::format("{} shows {}\n", path_to_utf8(picture), subject);
  verdict.fields["diff"] = path_to_utf8(picture);
}

void warn_of_surplus(const fs::path& a, const fs::path& b, const ImageComparison& result) {
  for (const auto& [file, bytes] :
       {std::pair(a, result.surplus_a), std::pair(b, result.surplus_b)}) {
    if (bytes == 0) continue;
    print_notice(fmt::format("warning: the {} bytes after the pixels of {} are not compared", bytes,
                             path_to_utf8(file)));
  }
}

Verdict judge_images(const fs::path& a, const fs::path& b, const fs::path& picture) {
  const ImageComparison result = compare_and_draw(a, b, picture);
  warn_of_surplus(a, b, result);
  Verdict verdict{result.same(), describe(result) + '\n', fields_of(result)};
  if (result.same_size()) note_picture(verdict, picture, "the difference" + in_frame(result));
  return verdict;
}

void list_unpaired(Verdict& verdict, const std::string& key, const fs::path& folder,
                   const std::vector<fs::path>& names) {
  std::vector<std::string> list;
  for (const fs::path& name : names) {
    list.push_back(path_to_utf8(name));
    verdict.text += fmt::format("{}: only in {}\n", list.back(), path_to_utf8(folder));
  }
  verdict.fields[key] = list;
}

void list_not_compared(Verdict& verdict, const std::vector<fs::path>& names) {
  constexpr std::size_t most_shown = 3;
  Json& list = verdict.fields["not_compared"] = Json::array();
  for (const fs::path& name : names) {
    list.push_back(path_to_utf8(name));
    if (list.size() <= most_shown) {
      verdict.text += fmt::format("{}: not compared\n", path_to_utf8(name));
    }
  }
  if (names.size() > most_shown) {
    verdict.text += fmt::format("and {} more not compared\n", names.size() - most_shown);
  }
}

void protect_pictures(const fs::path& folder, const FolderComparison& result,
                      const std::vector<fs::path>& unpaired, const fs::path& picture) {
  for (const auto& pair : result.pairs) protect(folder / pair.name, "--diff", picture);
  for (const fs::path& name : unpaired) protect(folder / name, "--diff", picture);
}

Verdict judge_folders(const fs::path& a, const fs::path& b, const fs::path& picture) {
  ProgressBar bar;
  const FolderComparison result = compare_folders(a, b, watch(bar));
  bar.clear();
  protect_pictures(a, result, result.only_in_a, picture);
  protect_pictures(b, result, result.only_in_b, picture);
  Verdict verdict{result.same()};
  verdict.fields = {
      {"same", result.same()}, {"pairs", result.pairs.size()}, {"different", Json::array()}};
  std::size_t different = 0;
  for (const auto& [name, pair] : result.pairs) {
    warn_of_surplus(a / name, b / name, pair);
    if (pair.same()) continue;
    verdict.text += fmt::format("{}: {}\n", path_to_utf8(name), describe(pair));
    Json entry{{"name", path_to_utf8(name)}};
    entry.update(fields_of(pair));
    verdict.fields["different"].push_back(entry);
    ++different;
  }
  list_unpaired(verdict, "only_in_a", a, result.only_in_a);
  list_unpaired(verdict, "only_in_b", b, result.only_in_b);
  list_not_compared(verdict, result.not_compared);
  verdict.text += result.same() ? fmt::format("same: {0} of {0} pairs\n", result.pairs.size())
                                : fmt::format("different: {} of {} pairs, and {} without a pair\n",
                                              different, result.pairs.size(),
                                              result.only_in_a.size() + result.only_in_b.size());

  const auto drawn = std::ranges::find_if(
      result.pairs, [](const auto& pair) { return pair.result.differing_pixels != 0; });
  if (!picture.empty() && drawn != result.pairs.end()) {
    compare_and_draw(a / drawn->name, b / drawn->name, picture);
    note_picture(verdict, picture, "the difference in " + path_to_utf8(drawn->name));
  }
  return verdict;
}

ExitStatus run(const CompareOptions& options) {
  const auto& [a, b, picture, as_json] = options;
  protect(a, "--diff", picture);
  protect(b, "--diff", picture);
  std::error_code ignored;
  const bool folders = fs::is_directory(a, ignored) || fs::is_directory(b, ignored);
  for (const fs::path& side : {a, b}) {
    if (folders && !fs::is_directory(side, ignored)) {
      throw InputError(path_to_utf8(side) +
                       " is not a folder: compare two pictures, or two folders");
    }
  }
  const Verdict verdict = folders ? judge_folders(a, b, picture) : judge_images(a, b, picture);
  print(as_json ? json_text(verdict.fields) : verdict.text);
  return verdict.same ? ExitStatus::done : ExitStatus::different;
}

}  // namespace

Command add_compare(CLI::App& program) {
  const auto options = std::make_shared<CompareOptions>();
  CLI::App& parser = *program.add_subcommand(
      "compare", "Say whether two pictures, or two folders of them, have the same pixels");
  parser.group("Kit")->footer("Example:\n  samebrot compare nvcc.png clang.png --diff diff.png");
  add_path(parser, "A", options->a, "A PNG, PPM or PGM, or a folder")->required();
  add_path(parser, "B", options->b, "Another")->required();
  add_output_path(parser, "--diff", options->diff,
                  "Draw the difference; for folders, of the first differing pair")
      ->type_name("OUT.png");
  parser.add_flag("--json", options->json, "Report as JSON");
  return {&parser, [options] { return run(*options); }};
}

}  // namespace samebrot::cli
