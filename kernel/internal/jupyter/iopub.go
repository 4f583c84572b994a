package jupyter

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// maxTopics bounds one peer's subscriptions. Jupyter's clients make one, to everything.
const maxTopics = 64

// publisher is the iopub channel: it sends each message to every subscriber.
type publisher struct {
	codec *codec
	// heard is closed by the first subscription.
	heard     chan struct{}
	heardOnce sync.Once

	mu     sync.Mutex
	topics map[*peer][]string
}

func newPublisher(c *codec) *publisher {
	return &publisher{codec: c, heard: make(chan struct{}), topics: map[*peer][]string{}}
}

// publish sends a message under the topic of its kind.
func (b *publisher) publish(kind string, parent []byte, content any) {
	frames := b.codec.encode([][]byte{[]byte(kind)}, kind, parent, content)
	b.mu.Lock()
	defer b.mu.Unlock()
	for p, topics := range b.topics {
		if slices.ContainsFunc(topics, func(topic string) bool { return strings.HasPrefix(kind, topic) }) {
			p.send(frames)
		}
	}
}

func (b *publisher) subscribers() []*peer {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Keys(b.topics))
}

// follow keeps track of what p subscribes to, for as long as it is connected.
func (b *publisher) follow(p *peer) {
	var topics []string
	defer func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.topics, p)
	}()
	for len(topics) <= maxTopics {
		frames, err := p.frames.message(maxSmallBytes, nil)
		if err != nil {
			return
		}
		topic, subscribes := strings.CutPrefix(string(frames[0]), "\x01")
		b.mu.Lock()
		if subscribes {
			topics = append(topics, topic)
			p.send(b.codec.encode([][]byte{[]byte(topic)}, "iopub_welcome", []byte("{}"), object{"subscription": topic}))
			b.heardOnce.Do(func() { close(b.heard) })
		} else {
			topics = slices.DeleteFunc(topics, func(held string) bool { return "\x00"+held == topic })
		}
		b.topics[p] = topics
		b.mu.Unlock()
	}
}

// cellOutput is the Output of one execute request.
type cellOutput struct {
	iopub     *publisher
	parent    []byte
	silent    bool
	cancelled <-chan struct{}
}

func (o cellOutput) Show(d Display)   { o.display("display_data", d) }
func (o cellOutput) Update(d Display) { o.display("update_display_data", d) }
func (o cellOutput) Clear()           { o.publish("clear_output", object{"wait": true}) }

func (o cellOutput) display(kind string, d Display) {
	transient := object{}
	if d.ID != "" {
		transient["display_id"] = d.ID
	}
	o.publish(kind, object{"data": orEmpty(d.Data), "metadata": orEmpty(d.Metadata), "transient": transient})
	for _, p := range o.iopub.subscribers() {
		p.catchUp(o.cancelled)
	}
}

func (o cellOutput) publish(kind string, content any) {
	if !o.silent {
		o.iopub.publish(kind, o.parent, content)
	}
}

// orEmpty keeps a nil map from being sent as null, which clients reject.
func orEmpty(m object) object {
	if m == nil {
		return object{}
	}
	return m
}
