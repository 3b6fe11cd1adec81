// Fixes that report during a run: time averages, and lines of text.

#include <deque>

#include "md/commands/simulation.h"

namespace md {
namespace {

/// For each input its rows, of which a single value has one.
using Table = std::vector<std::vector<double>>;

void add_scaled(Table& sums, const Table& terms, double scale) {
  sums.resize(terms.size(), std::vector<double>(terms[0].size()));
  for (size_t column = 0; column < terms.size(); ++column) {
    for (size_t row = 0; row < terms[column].size(); ++row)
      sums[column][row] += scale * terms[column][row];
  }
}

/// Every `period_` steps, the mean of `repeats_` samples that were `every_` steps apart.
class TimeAverage : public Fix {
 public:
  TimeAverage(Label label, Simulation& simulation, Arguments& arguments)
      : Fix(std::move(label)),
        every_(arguments.integer("Nevery", 1)),
        repeats_(arguments.integer("Nrepeat", 1)),
        period_(arguments.integer("Nfreq", 1)) {
    if (period_ % every_ != 0 || repeats_ * every_ > period_) {
      fail("Nfreq must be a multiple of Nevery, and at least Nevery * Nrepeat");
    }
    std::vector<std::string> words;
    do {
      words.push_back(arguments.word("an input"));
    } while (arguments.peek().find('_') == 1);
    while (!arguments.empty()) parse_keyword(arguments);
    for (const std::string& word : words) {
      std::ranges::copy(simulation.parse_references(word, has_rows_), std::back_inserter(inputs_));
    }
    find_shape(simulation);
    open_file(simulation.session.files);
    schedule(simulation.system.step);
  }

  void prepare(Simulation& simulation, Demands&) override {
    for (const Reference& input : inputs_) simulation.rehearse([&] { sample(simulation, input); });
    const int64_t step = simulation.system.step;
    if (next_sample_ < step || step < last_sample_) schedule(step);  // The step has been reset.
  }

  bool only_observes() const override { return true; }
  int64_t next_action(int64_t) const override { return next_sample_; }

  void act(Simulation& simulation) override {
    Table samples;
    for (const Reference& input : inputs_) samples.push_back(sample(simulation, input));
    add_scaled(partial_, samples, 1.0 / repeats_);
    last_sample_ = next_sample_;
    next_sample_ += every_;
    if (++samples_taken_ < repeats_) return;

    samples_taken_ = 0;
    next_sample_ = last_sample_ + period_ - (repeats_ - 1) * every_;
    absorb(std::exchange(partial_, {}));
    forget_values();
    write(last_sample_);
  }

  Values measure(Simulation&) override {
    if (has_rows_) return {0, result_[0], result_};
    Values values{result_[0][0]};
    for (const std::vector<double>& column : result_) values.vector.push_back(column[0]);
    return values;
  }

 private:
  void parse_keyword(Arguments& arguments) {
    const std::string keyword(arguments.peek());
    if (arguments.take("mode")) {
      has_rows_ = arguments.choice("the mode", {"scalar", "vector"}) == 1;
    } else if (arguments.take("file") || arguments.take("append")) {
      path_ = arguments.word("the file");
      appends_ = keyword == "append";
    } else if (arguments.take("ave")) {
      const int kind = arguments.choice("ave", {"one", "running", "window"});
      window_ = kind == 0 ? 1 : kind == 1 ? kRunning : arguments.integer("the window", 1);
    } else if (arguments.take("start")) {
      start_ = arguments.integer("start", 0, kLastStep);
    } else if (arguments.take("overwrite")) {
      overwrites_ = true;
    } else if (arguments.take("format")) {
      format_ = NumberFormat(arguments.word("the format"));
    } else if (arguments.take("title1") || arguments.take("title2") || arguments.take("title3")) {
      titles_[keyword.back() - '1'] = arguments.word("the title");
    } else {
      arguments.unsupported();
    }
  }

  std::vector<double> sample(Simulation& simulation, const Reference& input) const {
    if (!has_rows_) return {simulation.value(input)};
    std::vector<double> rows = simulation.column(input, false);
    if (rows.size() != result_[0].size()) fail("the inputs of fix {} differ in length", label.id);
    return rows;
  }

  void find_shape(Simulation& simulation) {
    const int count = inputs_.size();
    int rows = 1;
    if (has_rows_) {
      if (inputs_[0].name.starts_with("v_")) reject("a variable cannot be a vector");
      const Shape& first = simulation.source(inputs_[0].name).shape;
      rows = inputs_[0].indices.empty() ? first.length : first.rows;
      shape = count == 1 ? Shape{.length = rows} : Shape{.rows = rows, .columns = count};
    } else {
      shape = count == 1 ? Shape{.has_scalar = true} : Shape{.length = count};
    }
    result_.assign(count, std::vector<double>(rows));
    for (const Reference& input : inputs_) is_extensive_.push_back(simulation.is_extensive(input));
  }

  bool is_extensive(const std::vector<int>& indices) const override {
    const size_t input = indices.empty() ? 0 : indices[0] - 1;
    return !has_rows_ && input < is_extensive_.size() && is_extensive_[input];
  }

  void open_file(const Files& files) {
    if (path_.empty()) return;
    if (overwrites_ && appends_) reject("`overwrite` and `append` exclude each other");
    std::string names;
    for (const Reference& input : inputs_) names += " " + to_string(input);
    std::string header = titles_[0].value_or("# Time-averaged data for fix " + label.id) + "\n";
    header +=
        titles_[1].value_or(has_rows_ ? "# TimeStep Number-of-rows" : "# TimeStep" + names) + "\n";
    if (has_rows_) header += titles_[2].value_or("# Row" + names) + "\n";
    stream_ = files.open(path_, appends_);
    stream_.write(header);
    header_size_ = header.size();
  }

  /// Finds the first sample of the first mean whose samples all lie ahead.
  void schedule(int64_t step) {
    const int64_t lead = (repeats_ - 1) * every_;
    next_sample_ = first_multiple(std::max(step + lead, start_), period_) - lead;
    last_sample_ = step;
    samples_taken_ = 0;
    partial_.clear();
  }

  void absorb(Table mean) {
    Table result;
    if (window_ == kRunning) {
      ++means_;
      add_scaled(result, result_, 1 - 1.0 / means_);
      add_scaled(result, mean, 1.0 / means_);
    } else {
      recent_.push_back(std::move(mean));
      if (recent_.size() > window_) recent_.pop_front();
      for (const Table& recent : recent_) add_scaled(result, recent, 1.0 / recent_.size());
    }
    result_ = std::move(result);
  }

  void write(int64_t step) {
    const size_t rows = result_[0].size();
    std::string text = has_rows_ ? formatted("{} {}\n", step, rows) : "";
    for (size_t row = 0; row < rows; ++row) {
      text += std::to_string(has_rows_ ? row + 1 : step);
      for (const std::vector<double>& column : result_) format_.append(text, column[row]);
      text += '\n';
    }
    overwrites_ ? stream_.rewrite_from(header_size_, text) : stream_.write(text);
  }

  static constexpr size_t kRunning = 0;

  int64_t every_, repeats_, period_, start_ = 0;
  std::vector<Reference> inputs_;
  std::vector<bool> is_extensive_;
  bool has_rows_ = false;
  size_t window_ = 1;

  int64_t next_sample_ = 0, last_sample_ = 0, samples_taken_ = 0, means_ = 0;
  Table partial_, result_;
  std::deque<Table> recent_;

  std::string path_;
  bool appends_ = false, overwrites_ = false;
  NumberFormat format_{" %g"};
  std::optional<std::string> titles_[3];
  size_t header_size_ = 0;
  TextStream stream_;
};

class Printer : public Fix {
 public:
  Printer(Label label, Simulation& simulation, Arguments& arguments)
      : Fix(std::move(label)),
        every_(arguments.integer("the interval", 1)),
        text_(arguments.word("the text")) {
    std::string title = "# Fix print output for fix " + this->label.id, path;
    bool appends = false;
    while (!arguments.empty()) {
      if (const bool adds = arguments.take("append"); adds || arguments.take("file")) {
        path = arguments.word("the file");
        appends = adds;
      } else if (arguments.take("screen")) {
        is_shown_ = arguments.yes_or_no("screen");
      } else if (arguments.take("title")) {
        title = arguments.word("the title");
      } else {
        arguments.unsupported();
      }
    }
    if (!path.empty()) stream_ = simulation.session.files.open(path, appends);
    stream_.write(title + "\n");
  }

  void prepare(Simulation& simulation, Demands&) override {
    simulation.rehearse([&] { simulation.session.variables.expand(text_, simulation); });
  }

  bool only_observes() const override { return true; }
  int64_t next_action(int64_t step) const override { return first_multiple(step, every_); }

  void act(Simulation& simulation) override {
    const std::string line = simulation.session.variables.expand(text_, simulation) + "\n";
    stream_.write(line);
    if (is_shown_) simulation.session.log.write(line);
  }

 private:
  int64_t every_;
  std::string text_;
  bool is_shown_ = true;
  TextStream stream_;
};

}  // namespace

std::vector<Style<Fix>> output_fix_styles() {
  return {{"ave/time", make_style<Fix, TimeAverage>}, {"print", make_style<Fix, Printer>}};
}

}  // namespace md
