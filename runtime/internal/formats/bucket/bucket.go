// Package bucket lists, fetches and stores the objects of an S3 bucket, with the credentials and the endpoint that AWS's own tools would use.
package bucket

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/feature/s3/transfermanager"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/download"
)

// Bucket is an open one.
type Bucket struct {
	name     *string
	client   *s3.Client
	patience time.Duration
	// anonymous is true when there are no credentials, as a public bucket needs none.
	anonymous bool
}

// Open finds a bucket. It gives up on a server that is silent for as long as the patience.
func Open(ctx context.Context, name string, patience time.Duration) (*Bucket, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion("us-east-1"), config.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, formats.Errorf("the AWS settings cannot be used: %v", err)
	}
	b := &Bucket{name: &name, patience: patience}
	if _, err := settings.Credentials.Retrieve(ctx); err != nil {
		if _, ofProgram := errors.AsType[*processcreds.ProviderError](err); ofProgram {
			// The error quotes what the program printed.
			return nil, formats.Errorf("the credential_process of the AWS profile gave no credentials").WithHint("run it in a terminal to see why")
		}
		// The last place in which the SDK looks is the machine's own role. Any other failure is of credentials that the user set up.
		if !strings.Contains(err.Error(), "EC2 IMDS") {
			return nil, formats.Errorf("the AWS credentials cannot be used: %v", err)
		}
		settings.Credentials, b.anonymous = aws.AnonymousCredentials{}, true
	}
	b.connect(settings)
	// A bucket answers only in its own region, which it names even as it refuses. Other refusals may not hold for its objects.
	_, err = b.client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: b.name})
	if reply := replyIn(err); reply == nil && err != nil {
		return nil, b.worded(err)
	} else if statusOf(err) == http.StatusNotFound {
		return nil, formats.Errorf("there is no bucket %s", name)
	} else if reply != nil && reply.Header.Get("X-Amz-Bucket-Region") != "" {
		settings.Region = reply.Header.Get("X-Amz-Bucket-Region")
		b.connect(settings)
	}
	return b, nil
}

func (b *Bucket) connect(settings aws.Config) {
	b.client = s3.NewFromConfig(settings, func(o *s3.Options) {
		// Other servers than Amazon's seldom have a host name for each bucket.
		o.UsePathStyle = o.BaseEndpoint != nil
		o.HTTPClient = &http.Client{
			Transport:     impatient(o.HTTPClient.(*awshttp.BuildableClient).GetTransport(), b.patience),
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}
	})
}

// Close ends its connections.
func (b *Bucket) Close() { b.client.Options().HTTPClient.(*http.Client).CloseIdleConnections() }

// List gives the names in a folder that start with a prefix. A folder's own name, but for the top one's, ends in a slash.
func (b *Bucket) List(ctx context.Context, folder, prefix string) (names []string, err error) {
	pages := s3.NewListObjectsV2Paginator(b.client, &s3.ListObjectsV2Input{Bucket: b.name, Prefix: new(folder + prefix), Delimiter: new("/")})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, b.worded(err)
		}
		for _, below := range page.CommonPrefixes {
			names = append(names, strings.TrimPrefix(aws.ToString(below.Prefix), folder))
		}
		for _, object := range page.Contents {
			// Some programs mark a folder with an empty object of its name.
			if name := strings.TrimPrefix(aws.ToString(object.Key), folder); name != "" {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

// Get copies an object. Its error is os.ErrNotExist if there is none.
func (b *Bucket) Get(ctx context.Context, key string, to io.Writer) error {
	object, err := b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: b.name, Key: &key})
	if err != nil {
		return b.worded(err)
	}
	defer func() { _ = object.Body.Close() }()
	return b.worded(download.Unpack(to, object.Body, aws.ToString(object.ContentEncoding)))
}

// Has reports whether an object is known to be there. Those who may only write are not told.
func (b *Bucket) Has(ctx context.Context, key string) bool {
	_, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: b.name, Key: &key})
	return err == nil
}

// Put stores a file as an object, which appears only once it is whole. Without replace, its error is os.ErrExist if there is one.
func (b *Bucket) Put(ctx context.Context, key, path string, replace bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	upload := &transfermanager.UploadObjectInput{Bucket: b.name, Key: &key, Body: file}
	if !replace {
		upload.IfNoneMatch = new("*")
	}
	_, err = transfermanager.New(b.client, func(o *transfermanager.Options) {
		// That is the time in which to remove the parts of an upload that was interrupted.
		o.FailTimeout = 3 * time.Second
		o.RequestChecksumCalculation = b.client.Options().RequestChecksumCalculation
	}).UploadObject(ctx, upload)
	return b.worded(err)
}

// replyIn gives the server's reply, if an error has one.
func replyIn(err error) *http.Response {
	if failure, found := errors.AsType[*awshttp.ResponseError](err); found && failure.HTTPStatusCode() != 0 {
		return failure.Response.Response
	}
	return nil
}

func statusOf(err error) int {
	if reply := replyIn(err); reply != nil {
		return reply.StatusCode
	}
	return 0
}
