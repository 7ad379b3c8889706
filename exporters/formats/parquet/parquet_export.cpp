#include "exporters/formats/parquet/parquet_export.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <functional>
#include <memory>
#include <set>

#include <fmt/format.h>
#include <sys/wait.h>

#include "exporters/formats/csv/csv_text.hpp"
#include "exporters/formats/csv/result_csv.hpp"
#include "exporters/formats/csv/view_fields.hpp"
#include "schema/support/shell.hpp"
#include "schema/support/stop_signal.hpp"
#include "schema/support/text.hpp"

namespace fitgrid {
namespace {

constexpr int command_not_found = 127;

std::string duckdb_text(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) {
    quoted.append(letter == '\'' ? 2 : 1, letter);
  }
  return quoted + "'";
}

// With one thread, equal rows give equal row groups, and so equal bytes.
std::string copy_statement(const std::vector<CsvField>& fields, const std::filesystem::path& to) {
  constexpr std::array types = {"VARCHAR", "BIGINT", "DOUBLE", "VARCHAR"};  // by ColumnType
  std::vector<std::string> columns;
  columns.reserve(fields.size());
  for (const CsvField& field : fields) {
    columns.push_back(duckdb_text(field.name) + ": '" + types.at(static_cast<int>(field.type)) +
                      "'");
  }
  return fmt::format(
      "SET threads = 1; SET temp_directory = ''; COPY (FROM read_csv('/dev/stdin', "
      "auto_detect = false, header = true, delim = ',', quote = '\"', escape = '\"', "
      "new_line = '\\r\\n', allow_quoted_nulls = false, columns = {{{}}})) TO {} "
      "(FORMAT parquet, COMPRESSION zstd)",
      fmt::join(columns, ", "), duckdb_text(absolute(to).string()));
}

// Gives the Parquet of the CSV that `write_rows` appends to its stream.
std::string converted(const std::string& view, const std::vector<CsvField>& fields,
                      const OutputDirectory& directory,
                      const std::function<void(ChunkStream&)>& write_rows) {
  const TemporaryPath output(directory.scratch_path("output"));
  const TemporaryPath log(directory.scratch_path("log"));
  const std::string command = fmt::format("exec duckdb -batch -bail -init /dev/null -c {} >{} 2>&1",
                                          shell_quoted(copy_statement(fields, output.path())),
                                          shell_quoted(log.path().string()));
  std::unique_ptr<FILE, int (*)(FILE*)> pipe(::popen(command.c_str(), "we"), ::pclose);
  if (!pipe) {
    throw file_error("start", "duckdb", errno);
  }
  const auto finish = [&](bool is_whole) {
    const int status = ::pclose(pipe.release());
    throw_if_stopped();
    if (WIFEXITED(status) && WEXITSTATUS(status) == command_not_found) {
      throw Error(ExitCode::failed,
                  "--format parquet needs the duckdb program, which is not on the PATH. Get it "
                  "from https://duckdb.org/install, or as conda-forge's package duckdb-cli");
    }
    if (status != 0 || !is_whole) {
      throw Error(ExitCode::failed, fmt::format("duckdb could not write the view {}: {}", view,
                                                trimmed(read_file(log.path()))));
    }
  };
  ChunkStream stream(
      [&](std::string_view bytes) {
        if (pipe && std::fwrite(bytes.data(), 1, bytes.size(), pipe.get()) != bytes.size()) {
          finish(false);
        }
      },
      false);
  stream.append(csv_header(fields));
  write_rows(stream);
  finish(true);
  return read_file(output.path());
}

std::string parquet_of_results(ExportSource& source, const std::string& view,
                               const OutputDirectory& directory) {
  return converted(view, result_fields(), directory, [&](ChunkStream& stream) {
    source.stream_models(stream, [&](const Lane& lane, TextBuffer& text) {
      append_result_rows(source.dimensions(), source.selection(), lane.block, text);
    });
  });
}

std::string parquet_of_query(ExportSource& source, const ViewQuery& query,
                             const OutputDirectory& directory) {
  std::vector<CsvField> fields = declared_fields(query);
  const auto by_model = [&](ChunkStream& stream) {
    source.stream_models(stream, [&](Lane& lane, TextBuffer& text) {
      query.for_each_row_of(
          source.dimensions().models[lane.block.model_id], lane.database,
          [&](sqlite3_stmt* row) { append_csv_row(text, row, CsvReader::program); });
    });
  };
  const auto whole = [&](ChunkStream& stream) {
    Chunk line;
    query.for_each_row(source.database(), [&](sqlite3_stmt* row) {
      append_csv_row(line.text, row, CsvReader::program);
      stream.append(line);
    });
  };
  if (query.grows_with_models()) {
    return converted(query.view(), fields, directory, by_model);
  }
  // A user's view may declare no type, or the wrong one, so its values have the last word.
  query.for_each_row(source.database(), [&](sqlite3_stmt* row) { widen_types(fields, row); });
  return converted(query.view(), fields, directory, whole);
}

}  // namespace

void write_parquet_export(ExportSource& source, OutputDirectory& directory) {
  std::signal(SIGPIPE, SIG_IGN);  // so that we live to say why duckdb stopped reading
  std::set<std::string> stems = {"results"};
  for (const std::string& view : source.views()) {
    if (view == "results") {
      directory.add(view + ".parquet", parquet_of_results(source, view, directory));
    } else {
      directory.add(unused_file_stem(view, stems) + ".parquet",
                    parquet_of_query(source, ViewQuery(source, view), directory));
    }
  }
}

}  // namespace fitgrid
