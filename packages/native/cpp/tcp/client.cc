#include "tcp/client.h"

namespace hawser::tcp {

bool Client::post(Job job) {
  const std::lock_guard lock(mutex_);
  jobs_.push_back(std::move(job));
  return sent_ + 1 == jobs_.size();
}

std::vector<bool> Client::takeAnswers() {
  const std::lock_guard lock(mutex_);
  std::vector<bool> served;
  for (; answered_ > 0; answered_--, sent_--) {
    served.push_back(jobs_.front().served);
    jobs_.pop_front();
  }
  return served;
}

bool Client::advance() {
  std::unique_lock lock(mutex_);
  Job* const unsent = sent_ < jobs_.size() ? &jobs_[sent_] : nullptr;
  Job* const unanswered = answered_ < sent_ ? &jobs_[answered_] : nullptr;
  lock.unlock();
  if (unanswered != nullptr && readAnswer(*unanswered)) return true;
  if (unsent != nullptr) return sendRequest(*unsent);
  if (unanswered != nullptr) return false;
  // This finds the connection's end.
  runs_.push_back({header_.data(), 1});
  expectOfPeer(receive() == 0, "an answer to no request");
  return false;
}

bool Client::sendRequest(Job& job) {
  const size_t headLeft = job.head.size() - job.headSent;
  runs_.push_back({job.head.data() + job.headSent, headLeft});
  if (job.isPut) job.cursor.list(runs_);
  const size_t count = send();
  job.headSent += std::min(count, headLeft);
  job.cursor.done += count - std::min(count, headLeft);
  if (job.headSent == job.head.size() && (!job.isPut || job.cursor.left() == 0)) {
    const std::lock_guard lock(mutex_);
    sent_++;
  }
  return count > 0;
}

bool Client::readAnswer(Job& job) {
  if (inData_) {
    job.cursor.list(runs_);
    const size_t count = receive();
    job.cursor.done += count;
    inData_ = job.cursor.left() > 0;
    return count > 0;
  }
  runs_.push_back({header_.data() + headerHeld_, kHeaderBytes - headerHeld_});
  const size_t count = receive();
  headerHeld_ += count;
  if (headerHeld_ < kHeaderBytes) return count > 0;
  headerHeld_ = 0;
  const Header header = Header::at(header_.data());
  const size_t left = job.cursor.left();
  inData_ = header.type == Type::data && left > 0 && header.length == left;
  if (inData_) return true;
  job.served = header.type == Type::reply && left == 0;
  expectOfPeer(header.length == 0 && (job.served || header.type == Type::declined),
               "an answer that does not fit its request");
  const std::lock_guard lock(mutex_);
  answered_++;
  bell_->ring(number);
  return true;
}

}  // namespace hawser::tcp
