#include "engine/queue.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace heddle::engine {
namespace {

Queue make_queue() { return Queue(std::make_shared<FaultDomain>()); }

TEST(Queue, RunsAllKindsOfWorkInOrder) {
  Queue queue = make_queue();
  std::vector<int> order;
  for (int i = 0; i < 900; i += 3) {
    queue.run([&, i] { order.push_back(i); });
    queue.call([&, i] { order.push_back(i + 1); });
    queue.run_pieces(1, [&, i](size_t) { order.push_back(i + 2); });
    queue.run_pieces(0, {});
  }
  queue.mark().wait();
  EXPECT_EQ(order.size(), 900);
  EXPECT_TRUE(std::ranges::is_sorted(order));
}

TEST(Queue, RunsEachPieceOnce) {
  Queue queue = make_queue();
  std::vector<int> counts(1000);
  queue.run_pieces(counts.size(), [&](size_t piece) { ++counts[piece]; });
  queue.mark().wait();
  EXPECT_EQ(std::ranges::count(counts, 1), 1000);
}

TEST(Queue, ABlockedCallbackHoldsUpOnlyThoseThatWaitForIt) {
  Queue blocked = make_queue();
  Queue follower = make_queue();
  Queue free = make_queue();
  std::promise<void> go;
  blocked.call([&] { go.get_future().wait(); });
  follower.wait_for(blocked.mark());
  free.run([] {});
  free.call([] {});
  free.mark().wait();
  EXPECT_FALSE(follower.mark().is_reached());
  go.set_value();
  follower.mark().wait();
  EXPECT_TRUE(blocked.mark().is_reached());
}

TEST(Queue, ALongChainOfWaitsOutlivesItsQueues) {
  std::promise<void> go;
  Queue first = make_queue();
  first.call([&] { go.get_future().wait(); });
  Marker last = first.mark();
  for (int i = 0; i < 50'000; ++i) {
    Queue next = make_queue();
    next.wait_for(last);
    last = next.mark();
  }
  EXPECT_FALSE(last.is_reached());
  go.set_value();
  last.wait();
}

TEST(Queue, ManyThreadsShareOne) {
  Queue queue = make_queue();
  int count = 0;
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 1000; ++i) {
        queue.run([&] { ++count; });
        if (i % 50 == 49) queue.mark().wait();
      }
    });
  }
  threads.clear();
  EXPECT_EQ(count, 8000);
}

}  // namespace
}  // namespace heddle::engine
