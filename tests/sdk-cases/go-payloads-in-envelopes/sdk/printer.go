package printer

import "encoding/json"

type Request struct {
	Seq string `json:"seq"`
}

type PrintRequest struct {
	Request
	Arguments PrintArguments `json:"arguments"`
}

type PrintArguments struct {
	Label string `json:"label"`
	Copies string `json:"copies"`
}

type FeedRequest struct {
	Request
	Arguments *FeedArguments `json:"arguments"`
}

type FeedArguments struct {
	Lines string `json:"lines"`
	Speed string `json:"speed"`
}

type CutRequest struct {
	Request
	Arguments CutArguments `json:"arguments"`
}

type CutArguments struct {
	Depth string `json:"depth"`
	Angle string `json:"angle"`
}

type WeighRequest struct {
	Request
	Arguments WeighArguments `json:"arguments"`
}

type WeighArguments struct {
	Tare string `json:"tare"`
}

type ResetRequest struct {
	Request
	Arguments json.RawMessage `json:"arguments"`
}
