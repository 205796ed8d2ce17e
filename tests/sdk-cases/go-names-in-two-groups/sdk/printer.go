package printer

type EventType string

const (
	EventTypeTrayOpened    EventType = "trayOpened"
	EventTypeTrayClosed    EventType = "trayClosed"
	EventTypePaperLow      EventType = "paperLow"
	EventTypeInkLow        EventType = "inkLow"
	EventTypeCoverLifted   EventType = "coverLifted"
	EventTypePowerLost     EventType = "powerLost"
	EventTypeJobQueued     EventType = "jobQueued"
	EventTypeJobPrinted    EventType = "jobPrinted"
	EventTypeJobDropped    EventType = "jobDropped"
	EventTypeQueueEmptied  EventType = "queueEmptied"
	EventTypeHeadCleaned   EventType = "headCleaned"
	EventTypeLampLit       EventType = "lampLit"
	EventTypeLampDimmed    EventType = "lampDimmed"
	EventTypeFanStarted    EventType = "fanStarted"
	EventTypeFanStopped    EventType = "fanStopped"
	EventTypeRollerWorn    EventType = "rollerWorn"
	EventTypeRollerSwapped EventType = "rollerSwapped"
	EventTypeDrumWorn      EventType = "drumWorn"
	EventTypeDrumSwapped   EventType = "drumSwapped"
	EventTypeFuserHot      EventType = "fuserHot"
	EventTypeFuserCold     EventType = "fuserCold"
)

type RequestType string

const (
	RequestTypeAskPin   RequestType = "askPin"
	RequestTypeAskPaper RequestType = "askPaper"
)

type (
	TrayOpened    struct{}
	TrayClosed    struct{}
	PaperLow      struct{}
	InkLow        struct{}
	CoverLifted   struct{}
	PowerLost     struct{}
	JobQueued     struct{}
	JobPrinted    struct{}
	JobDropped    struct{}
	QueueEmptied  struct{}
	HeadCleaned   struct{}
	HeadAligned   struct{}
	LampLit       struct{}
	LampDimmed    struct{}
	FanStarted    struct{}
	FanStopped    struct{}
	RollerWorn    struct{}
	RollerSwapped struct{}
	DrumWorn      struct{}
	DrumSwapped   struct{}
	FuserHot      struct{}
	FuserCold     struct{}
	AskPin        struct{}
	AskPaper      struct{}
)
