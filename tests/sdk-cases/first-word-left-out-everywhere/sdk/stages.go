package post

// Stages has no AfterRetry yet.
type Stages struct {
	BeforeSend  func(letter string)
	AfterSend   func(letter string)
	BeforeRetry func(letter string)
}
