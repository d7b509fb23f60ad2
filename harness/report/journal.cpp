#include "harness/report/journal.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "harness/report/json.hpp"

namespace glparity::report {

Journal::Journal(std::filesystem::path path, RunRecord run) : path_(std::move(path)), end_(json_opening.size()) {
  run.complete = false;
  closing_ = json_closing(run);
  if (OutputFile::is_stream(path_)) {
    file_.reset(std::tmpfile());
  } else {
    write_file(path_, std::string(json_opening) + closing_);
    file_.reset(std::fopen(path_.c_str(), "r+e"));
  }
  if (!file_) throw_unwritable(path_);
}

void Journal::add(std::uint64_t position, const model::Result& result) {
  const std::string_view separator = entries_.empty() ? "" : json_separator;
  const std::string line = to_json(result);
  // One write both adds the result and closes the document again.
  const std::string bytes = std::string(separator) + line + closing_;
  errno = ENOSPC;  // the reason for a short write, which sets none
  if (std::cmp_not_equal(pwrite(fileno(file_.get()), bytes.data(), bytes.size(), static_cast<off_t>(end_)),
                         bytes.size())) {
    // The document had room to end here before.
    const int reason = errno;
    const int file = fileno(file_.get());
    if (pwrite(file, closing_.data(), closing_.size(), static_cast<off_t>(end_)) < 0 ||
        ftruncate(file, static_cast<off_t>(end_ + closing_.size())) != 0)
      throw_unwritable(path_);
    errno = reason;
    throw_unwritable(path_);
  }
  entries_.push_back({position, end_ + separator.size(), line.size()});
  end_ += separator.size() + line.size();
}

void Journal::finish(const RunRecord& run) {
  std::ranges::sort(entries_, {}, &Entry::position);
  OutputFile finished(path_);
  finished.write(json_opening);
  std::string line;
  for (const Entry& entry : entries_) {
    line.resize(entry.size);
    if (std::cmp_not_equal(pread(fileno(file_.get()), line.data(), line.size(), static_cast<off_t>(entry.offset)),
                           line.size())) {
      throw_unwritable(path_);
    }
    if (&entry != entries_.data()) finished.write(json_separator);
    finished.write(line);
  }
  finished.write(json_closing(run));
  finished.commit();
}

}  // namespace glparity::report
