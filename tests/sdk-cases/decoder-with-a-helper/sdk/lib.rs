use serde::{Deserialize, Deserializer, Serialize};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Event {
    JobQueued(JobQueuedEvent),
    JobDone(JobDoneEvent),
    JobFailed(JobFailedEvent),
    JobPaused(JobPausedEvent),
}

#[derive(Deserialize, Serialize)]
pub struct Job {
    pub printer: String,
    pub pages: String,
}

#[derive(Deserialize)]
struct RawJob {
    printer: String,
    job: Job,
}

#[derive(Serialize)]
pub struct JobQueuedEvent {
    pub job: Job,
}

impl<'de> Deserialize<'de> for JobQueuedEvent {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let mut raw = RawJob::deserialize(source)?;
        raw.job.printer = raw.printer;
        Ok(Self { job: raw.job })
    }
}

#[derive(Deserialize)]
#[serde(from = "RawJob")]
pub struct JobDoneEvent {
    pub job: Job,
}

impl From<RawJob> for JobDoneEvent {
    fn from(mut raw: RawJob) -> Self {
        raw.job.printer = raw.printer;
        Self { job: raw.job }
    }
}

#[derive(Serialize)]
pub struct JobFailedEvent {
    pub job: Job,
}

impl<'de> Deserialize<'de> for JobFailedEvent {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        RawJob::deserialize(source).map(|raw| Self { job: raw.job })
    }
}

#[derive(Serialize)]
pub struct JobPausedEvent {
    pub job: Job,
}

impl<'de> Deserialize<'de> for JobPausedEvent {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Job::deserialize(source).map(|job| Self { job })
    }
}
