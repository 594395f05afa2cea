// The extension module nqueens._core, which the Python package wraps. Every long search releases
// the GIL.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <format>
#include <fstream>

#include "api/short_calls.hpp"
#include "os/output_file.hpp"
#include "python/block_stream.hpp"
#include "python/call.hpp"

namespace {

namespace nb = nanobind;
using namespace nqueens;
using python::BlockStream;
using python::Call;

using Seconds = std::chrono::duration<double>;
using Pair = std::pair<int, int>;
using Paths = std::vector<std::filesystem::path>;
using Rows = nb::ndarray<const int, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
using Flags = nb::ndarray<bool, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

auto run_without_gil(const auto& work) {
  const nb::gil_scoped_release gil_release;
  return work();
}

nb::object convert_to_python_int(Count count) {
  if (count.high() == 0) return nb::int_(count.low());
  return nb::int_(count.high()) << nb::int_(64) | nb::int_(count.low());
}

nb::list convert_to_python_list(const auto& items, const auto& convert_item) {
  nb::list list;
  for (const auto& item : items) list.append(convert_item(item));
  return list;
}

// Returns a NumPy array that takes ownership of `values` without a copy. Its element type is
// signed, so that differences between columns do not wrap around.
template <class Value>
nb::object convert_to_numpy_array(std::vector<Value> values,
                                  std::initializer_list<std::size_t> shape) {
  values.reserve(1);  // NumPy treats a null data pointer as a request to allocate.
  auto* const heap_values = new std::vector<Value>(std::move(values));
  const nb::capsule owner(
      heap_values, [](void* vector) noexcept { delete static_cast<std::vector<Value>*>(vector); });
  return nb::cast(
      nb::ndarray<nb::numpy, std::make_signed_t<Value>>(heap_values->data(), shape, owner));
}

nb::object convert_solutions_to_array(Solutions solutions) {
  const std::size_t size = solutions.size();
  const std::size_t n = solutions.n();
  return convert_to_numpy_array(std::move(solutions).columns(), {size, n});
}

Boards convert_to_boards(const Rows& rows) {
  return {static_cast<int>(rows.shape(1)), std::span(rows.data(), rows.size())};
}

/// A BlockStream that Python can close. A forked child process has none of the stream's threads, so
/// it neither reads nor destroys the stream.
class BlockIterator {
 public:
  explicit BlockIterator(const Call& call)
      : stream_(std::make_shared<BlockStream>(call.problem, call.options)) {}
  BlockIterator(const BlockIterator&) = delete;
  ~BlockIterator() { close_stream(); }

  /// Returns the next block as a flat int8 array, which is empty if none arrives within `seconds`;
  /// or None after the last block.
  nb::object get_next_block(double seconds) {
    // The copy keeps the stream alive if another thread calls close_stream() while the GIL is
    // released.
    const std::shared_ptr<BlockStream> stream = stream_;
    if (getpid() != owner_pid_)
      throw std::runtime_error(
          std::format("the block iterator belongs to another process: its owner has PID {}, but "
                      "the caller has PID {}",
                      owner_pid_, getpid()));
    if (!stream)
      throw std::runtime_error("cannot read the next block: the block iterator is closed");
    auto block = run_without_gil([&] { return stream->pop_block(Seconds(seconds)); });
    if (!block) return nb::none();
    const std::size_t size = block->size();
    return convert_to_numpy_array(std::move(*block), {size});
  }

  void close_stream() {
    std::shared_ptr<BlockStream> stream = std::move(stream_);
    if (getpid() != owner_pid_) new auto(stream);  // NOLINT: leaked, as a child cannot join it.
    run_without_gil([&] { stream.reset(); });
  }

 private:
  std::shared_ptr<BlockStream> stream_;
  pid_t owner_pid_ = getpid();
};

nb::tuple read_problem_file(const std::filesystem::path& path, const Call& call) {
  const Problem problem = run_without_gil([&] {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::system_error(errno, std::generic_category(), path.string());
    return read_problem(file, call.reading);
  });
  const auto to_pair = [](Square square) { return Pair(square.row, square.column); };
  return nb::make_tuple(problem.n, convert_to_python_list(problem.queens, to_pair),
                        convert_to_python_list(problem.blocked, to_pair));
}

// Decodes `bytes` with the file system encoding, because a message may quote a path or file
// contents that are not valid UTF-8.
nb::object decode_file_system_text(std::string_view bytes) {
  return nb::steal(PyUnicode_DecodeFSDefaultAndSize(bytes.data(), std::ssize(bytes)));
}

// Sets the Python exception that corresponds to `exception`. `mismatch_type` is the Python type for
// Mismatch. Other exceptions propagate to nanobind's next translator.
void translate_exception(const std::exception_ptr& exception, void* mismatch_type) try {
  std::rethrow_exception(exception);
} catch (const std::invalid_argument& error) {
  PyErr_SetObject(PyExc_ValueError, decode_file_system_text(error.what()).ptr());
} catch (const TimedOut& error) {
  PyErr_SetString(PyExc_TimeoutError, error.what());
} catch (const Mismatch& error) {
  PyErr_SetObject(static_cast<PyObject*>(mismatch_type),
                  decode_file_system_text(error.what()).ptr());
} catch (const std::length_error& error) {
  PyErr_SetString(PyExc_MemoryError, error.what());
} catch (const std::system_error& error) {
  PyErr_SetObject(
      PyExc_OSError,
      nb::make_tuple(error.code().value(), decode_file_system_text(error.what())).ptr());
}

// Returns the columns of `report`, or an empty array if there is no solution.
nb::object convert_to_columns(FindReport report) {
  std::vector<int> columns = std::move(report.columns).value_or(std::vector<int>());
  const std::size_t size = columns.size();
  return convert_to_numpy_array(std::move(columns), {size});
}

// Defines the function `name`, which runs `search` without the GIL, and the function "try_" +
// `name`, which returns None if `try_search` does not finish. `try_search` keeps the GIL, because
// reacquiring it can take longer than the search. `Parameters` precede the Call in both functions.
template <class... Parameters>
void define_search(nb::module_& core, const std::string& name, auto search, auto try_search,
                   auto convert_result) {
  core.def(name.c_str(), [=](Parameters... arguments, const Call& call) -> nb::object {
    return convert_result(
        run_without_gil([&] { return search(call.problem, arguments..., call.options); }));
  });
  core.def(("try_" + name).c_str(), [=](Parameters... arguments, const Call& call) -> nb::object {
    auto result = try_search(call.problem, arguments..., call.options);
    if (!result) return nb::none();
    return convert_result(*std::move(result));
  });
}

void define_search_bindings(nb::module_& core) {
  define_search(
      core, "count", [](const auto&... arguments) { return count(arguments...); }, api::try_count,
      convert_to_python_int);
  define_search(
      core, "solve", [](const auto&... arguments) { return solve(arguments...); }, api::try_solve,
      convert_solutions_to_array);
  define_search(core, "find", find_with_report, api::try_find, convert_to_columns);
  define_search<std::uint64_t, std::uint64_t>(
      core, "sample",
      [](const Problem& problem, std::uint64_t size, std::uint64_t seed, const Options& options) {
        return sample(problem, {size, seed}, options);
      },
      [](const Problem& problem, std::uint64_t size, std::uint64_t seed, const Options& options) {
        return api::try_sample(problem, {size, seed}, options);
      },
      convert_solutions_to_array);
  define_search(
      core, "heatmap", [](const auto&... arguments) { return heatmap(arguments...); },
      api::try_heatmap,
      [](const Heatmap& result) {
        return convert_to_python_list(result.counts, convert_to_python_int);
      });
  nb::class_<BlockIterator>(core, "Blocks", nb::is_weak_referenceable())
      .def(nb::init<const Call&>(), nb::keep_alive<1, 2>())
      .def("next", &BlockIterator::get_next_block)
      .def("close", &BlockIterator::close_stream);
  core.def("estimate", [](double seconds, std::uint64_t samples, std::uint64_t seed, Call& call) {
    const Estimation request{seconds, samples, seed};
    const auto result =
        run_without_gil([&] { return estimate(call.problem, request, call.options); });
    return nb::make_tuple(result.ln_count, result.ln_error, result.is_error_reliable,
                          result.samples, to_string(result));
  });
}

nb::tuple convert_to_tuple(const Verdict& verdict) {
  return nb::make_tuple(verdict.is_valid, verdict.n, verdict.boards,
                        decode_file_system_text(verdict.fault));
}

// Returns whether `values` is a sequence of n Python ints from 0 to n - 1. Such a board is neither
// a grid nor numbered from 1.
bool are_columns(nb::handle values) {
  std::vector<int> columns;
  return nb::try_cast(values, columns, /*convert=*/false) &&
         std::ranges::all_of(
             columns, [&](int column) { return column >= 0 && column < std::ssize(columns); });
}

// Verifies one board. Converting it to a NumPy array would take several times as long.
nb::tuple verify_board(const std::vector<int>& columns, const Call& call) {
  Verifier verifier(call.problem, false, call.options);
  verifier.add(Boards(static_cast<int>(columns.size()), columns));
  return convert_to_tuple(verifier.verdict());
}

void define_file_bindings(nb::module_& core) {
  core.def("read_problem", read_problem_file);
  // `chunks` yields (rows, flags or None) pairs. Python converts the rows to ints by copying them,
  // so chunking bounds the size of the copy.
  core.def("verify",
           [](const Paths& paths, const nb::iterable& chunks, bool should_be_complete, Call& call) {
             Verifier verifier(call.problem, should_be_complete, call.options);
             for (const auto& path : paths)
               run_without_gil([&] { verifier.add(path, call.reading); });
             for (const nb::handle chunk : chunks) {
               const auto [rows, flags] = nb::cast<std::pair<Rows, std::optional<Flags>>>(chunk);
               const nb::gil_scoped_release gil_release;
               verifier.add(convert_to_boards(rows),
                            flags ? std::span(flags->data(), flags->size()) : std::span<bool>());
             }
             return convert_to_tuple(run_without_gil([&] { return verifier.verdict(); }));
           });
  core.def("are_columns", are_columns);
  core.def("verify_board", verify_board);
  core.def("encode", [](const Rows& rows, std::string_view format, bool is_zero_based) {
    std::string text;
    const auto append_bytes = [&](std::string_view bytes) { text += bytes; };
    const Listing listing{parse_format(format), is_zero_based};
    run_without_gil([&] { write_solutions(convert_to_boards(rows), listing, append_bytes); });
    return nb::bytes(text.data(), text.size());
  });
  core.def(
      "write",
      [](const Rows& rows, const std::filesystem::path& path,
         const std::optional<std::string>& format, bool is_zero_based, const Call& call) {
        const Listing listing{format ? parse_format(*format) : choose_format(path), is_zero_based};
        run_without_gil([&] {
          os::OutputFile output(path);
          write_solutions(convert_to_boards(rows), listing,
                          std::bind_front(&os::OutputFile::write_bytes, &output), call.options);
          output.commit_file();
        });
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  core.def("merge", [](const Paths& journals, const Paths& outputs, const Call& call) {
    Merge request{journals, call.problem.unique};
    if (!outputs.empty()) request.output = outputs.front();
    const MergeReport report = run_without_gil([&] { return merge(request, call.options); });
    const auto to_pair = [](Shard shard) { return Pair(shard.index, shard.count); };
    return nb::make_tuple(
        report.n, report.count ? convert_to_python_int(*report.count) : nb::none(), report.fraction,
        report.core_seconds, convert_to_python_list(report.unfinished_shards, to_pair),
        convert_to_python_list(report.strata, convert_to_python_int), report.gpu_seconds,
        report.problem.symmetry.transform(
            [](Symmetry symmetry) { return std::string(name(symmetry)); }));
  });
  core.def("audit", [](const Paths& journals, std::uint64_t sample_size, std::uint64_t seed,
                       const std::vector<std::uint64_t>& units, const Call& call) {
    const Audit request{journals,
                        sample_size,
                        seed,
                        units,
                        call.problem.shard.value_or(Shard{}),
                        call.problem.extra_shards};
    const AuditReport report = run_without_gil([&] { return audit(request, call.options); });
    const auto to_location = [](const auto& wrong_unit) {
      return nb::make_tuple(wrong_unit.unit, wrong_unit.journal, wrong_unit.line);
    };
    return nb::make_tuple(convert_to_python_list(report.wrong, to_location), report.disputed,
                          report.units_audited, report.runs, report.runs_audited,
                          report.most_undetected);
  });
}

}  // namespace

NB_MODULE(_core, core) {  // NOLINT: nanobind's macro.
  core.attr("version") = version();
  const nb::exception<Mismatch> mismatch_type(core, "Mismatch", PyExc_RuntimeError);
  nb::register_exception_translator(translate_exception, mismatch_type.ptr());
  nb::class_<Call>(core, "Call")
      .def(nb::init<nb::handle, const nb::dict&>())
      .def("stop", [](Call& call) { run_without_gil([&] { call.stop_source.request_stop(); }); })
      .def_prop_ro("fraction", [](const Call& call) { return call.fraction.load(); });
  core.def("validate_range", [](std::string_view name, nb::handle value, std::uint64_t min_value) {
    return python::validate_range(name, value, min_value);
  });
  // Joins oneTBB's workers before a fork, which they do not survive. oneTBB restarts them on
  // demand.
  core.def("join_worker_threads", [] {
    const nb::gil_scoped_release gil_release;
    tbb::task_scheduler_handle scheduler{tbb::attach()};
    return tbb::finalize(scheduler, std::nothrow);
  });
  define_search_bindings(core);
  define_file_bindings(core);
}
