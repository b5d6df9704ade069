AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Oatmill reads the documents put in a bucket, with OCR for the pages that need it.

# The nested stacks in templates/ hold only what an update may make anew: rights, the sinks' queue, and alarms.

Parameters:
  ExistingBucket:
    Type: String
    Default: ""
    Description: A bucket of this region to watch instead of making one. It must send its events to EventBridge.
  ExistingBucketKey:
    Type: String
    Default: ""
    Description: The ARN of the KMS key that encrypts the existing bucket's objects, if it is a key of your own.
  UploadPrefix:
    Type: String
    Default: ""
    AllowedPattern: "([^*?$]+/)?"
    ConstraintDescription: must end with a slash, and hold no *, ? or $
    Description: Only keys that begin with this are read, such as "inbox/".
  AlarmEmail:
    Type: String
    Default: ""
    Description: Where alarms are sent. The address must confirm a first message.
  DefaultExports:
    Type: String
    Default: oats,text,markdown,chunks,metadata
    Description: The exports of an upload that names none, separated by commas.
  DefaultOptions:
    Type: String
    Default: ""
    Description: Options for every upload, separated by spaces, such as "ocr_language=fra blocks=line".
  OcrLanguages:
    Type: String
    Default: eng+fra+deu
    AllowedPattern: "[a-z_]+([+][a-z_]+)*"
    Description: The Tesseract languages that are built into the OCR image.
  OcrModel:
    Type: String
    Default: ppocr
    AllowedValues: [ppocr, none]
    Description: Whether PP-OCR and its model are built into the OCR image, beside Tesseract.
  BuildId:
    Type: String
    Default: ""
    Description: Names the build of the layer and the OCR image. Results of another build count as stale.
  ExtractConcurrency:
    Type: Number
    Default: 2
    MinValue: 2
    MaxValue: 1000
    Description: How many uploads are opened at once. The default suits a new account's quota of 10.
  OcrConcurrency:
    Type: Number
    Default: 4
    MinValue: 1
    MaxValue: 40
    Description: How many batches of one document are read at once.
  OcrQueueConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    MaxValue: 1000
    Description: >-
      How many batches are read at once over all documents, from 2 up.
      0 means OcrReservedConcurrency if that is set, and otherwise 3, which suits a new account's quota of 10.
  OcrReservedConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: Reserves and bounds OCR calls, the API's too, or 0 for neither. A new account has none to reserve.
  ReprocessSchedule:
    Type: String
    Default: rate(15 minutes)
    Description: When to look for lost attempts, passing failures and stale results.
  ReprocessBudget:
    Type: Number
    Default: 200
    MinValue: 1
    Description: How many documents one scheduled run may act on.
  SupersededRevisionDays:
    Type: Number
    Default: 0
    MinValue: 0
    Description: How long a revision is kept once a newer one has replaced it, or 0 for ever.
  ApiOcrConcurrency:
    Type: Number
    Default: 8
    MinValue: 1
    MaxValue: 100
    Description: How many pages of one API request are read by OCR at once.
  ApiRateLimit:
    Type: Number
    Default: 20
    MinValue: 1
    Description: Requests a second that the API takes, from all clients together.
  ApiBurstLimit:
    Type: Number
    Default: 40
    MinValue: 1
    Description: Requests that the API takes in a burst.
  WebOrigin:
    Type: String
    Default: "*"
    Description: The origin whose pages may use presigned links, such as the ApiUrl output once it is known.
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 7, 14, 30, 90, 180, 365]
  Architecture:
    Type: String
    Default: x86_64
    AllowedValues: [x86_64, arm64]
    Description: The functions' processor. The layer and the OCR image must be built for it.
  PermissionsBoundary:
    Type: String
    Default: ""
    Description: The ARN of a policy that bounds every role of the stack.
  KmsKey:
    Type: String
    Default: ""
    AllowedPattern: "(arn:[^:]+:kms:[^:]+:[0-9]+:key/.+)?"
    ConstraintDescription: must be the ARN of a key, not an alias
    Description: The ARN of a KMS key for all that the stack stores. Its policy must admit EventBridge, logs and alarms.
  Subnets:
    Type: String
    Default: ""
    AllowedPattern: "(subnet-[0-9a-f]+(,subnet-[0-9a-f]+)*)?"
    Description: Private subnets to run every function in, separated by commas.
  SecurityGroups:
    Type: String
    Default: ""
    AllowedPattern: "(sg-[0-9a-f]+(,sg-[0-9a-f]+)*)?"
    Description: The functions' security groups in those subnets, separated by commas.
  AccessLogs:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Whether the API's gateway logs every request.
  AccessLogBucket:
    Type: String
    Default: ""
    Description: A bucket of yours that takes the server access logs of the stack's buckets.
  Tracing:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Whether X-Ray traces the functions and the workflow.

Rules:
  SubnetsHaveSecurityGroups:
    Assertions:
      - AssertDescription: Give both Subnets and SecurityGroups, or neither.
        Assert: !Or
          - !And [!Equals [!Ref Subnets, ""], !Equals [!Ref SecurityGroups, ""]]
          - !And [!Not [!Equals [!Ref Subnets, ""]], !Not [!Equals [!Ref SecurityGroups, ""]]]
  QueueTakesTwoOrMore:
    Assertions:
      - AssertDescription: OcrQueueConcurrency cannot be 1. For one call at a time, set OcrReservedConcurrency=1.
        Assert: !Not [!Equals [!Ref OcrQueueConcurrency, "1"]]

Conditions:
  MakesBucket: !Equals [!Ref ExistingBucket, ""]
  HasUploadPrefix: !Not [!Equals [!Ref UploadPrefix, ""]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  ReservesOcr: !Not [!Equals [!Ref OcrReservedConcurrency, "0"]]
  ReservesOneOcrCall: !Equals [!Ref OcrReservedConcurrency, "1"]
  BoundsOcrQueue: !Not [!Equals [!Ref OcrQueueConcurrency, "0"]]
  HasBoundary: !Not [!Equals [!Ref PermissionsBoundary, ""]]
  HasKey: !Not [!Equals [!Ref KmsKey, ""]]
  HasNetwork: !And [!Not [!Equals [!Ref Subnets, ""]], !Not [!Equals [!Ref SecurityGroups, ""]]]
  LogsRequests: !Equals [!Ref AccessLogs, "true"]
  LogsBuckets: !Not [!Equals [!Ref AccessLogBucket, ""]]
  Traces: !Equals [!Ref Tracing, "true"]

Globals:
  Function:
    Architectures: [!Ref Architecture]
    MemorySize: 2048
    Timeout: 900
    EphemeralStorage:
      Size: 4096 # a file of 1 GB, its repaired copy and its pages
    LoggingConfig:
      LogGroup: !Ref Logs
    Tracing: !If [Traces, Active, PassThrough]
    VpcConfig: !If
      - HasNetwork
      - {SubnetIds: !Split [",", !Ref Subnets], SecurityGroupIds: !Split [",", !Ref SecurityGroups]}
      - !Ref AWS::NoValue
    Environment:
      Variables:
        STACK_NAME: !Ref AWS::StackName
        UPLOAD_BUCKET: !If [MakesBucket, !Ref UploadBucket, !Ref ExistingBucket]
        UPLOAD_PREFIX: !Ref UploadPrefix
        RESULTS_BUCKET: !Ref ResultsBucket
        TABLE_NAME: !Ref Table
        POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName
        POWERTOOLS_METRICS_NAMESPACE: Oatmill

Resources:
  # Storage. All of it outlives the stack.

  UploadBucket:
    Type: AWS::S3::Bucket
    Condition: MakesBucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - !If
            - HasKey
            - {ServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKey}, BucketKeyEnabled: true}
            - {ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      LoggingConfiguration: !If
        - LogsBuckets
        - {DestinationBucketName: !Ref AccessLogBucket, LogFilePrefix: !Sub "${AWS::StackName}/uploads/"}
        - !Ref AWS::NoValue
      CorsConfiguration:
        CorsRules:
          - {AllowedOrigins: [!Ref WebOrigin], AllowedMethods: [POST], AllowedHeaders: ["*"], MaxAge: 3600}
      NotificationConfiguration:
        EventBridgeConfiguration: {EventBridgeEnabled: true}
      LifecycleConfiguration:
        Rules:
          - Id: abandoned-uploads
            Status: Enabled
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 3}

  UploadBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Condition: MakesBucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref UploadBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt UploadBucket.Arn, !Sub "${UploadBucket.Arn}/*"]
            Condition:
              Bool: {aws:SecureTransport: "false"}

  ResultsBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - !If
            - HasKey
            - {ServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKey}, BucketKeyEnabled: true}
            - {ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      LoggingConfiguration: !If
        - LogsBuckets
        - {DestinationBucketName: !Ref AccessLogBucket, LogFilePrefix: !Sub "${AWS::StackName}/results/"}
        - !Ref AWS::NoValue
      CorsConfiguration:
        CorsRules:
          - {AllowedOrigins: [!Ref WebOrigin], AllowedMethods: [GET], AllowedHeaders: ["*"], MaxAge: 3600}
      LifecycleConfiguration:
        Rules:
          - Id: parts
            Status: Enabled
            Prefix: work/
            ExpirationInDays: 15 # longer than any execution

  ResultsBucketPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref ResultsBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt ResultsBucket.Arn, !Sub "${ResultsBucket.Arn}/*"]
            Condition:
              Bool: {aws:SecureTransport: "false"}

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: !If [HasKey, {SSEEnabled: true, SSEType: KMS, KMSMasterKeyId: !Ref KmsKey}, !Ref AWS::NoValue]
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: sha1hex, AttributeType: S}
        - {AttributeName: document_id, AttributeType: S}
        - {AttributeName: status, AttributeType: S}
        - {AttributeName: updated, AttributeType: S}
        - {AttributeName: baseline, AttributeType: S}
        - {AttributeName: lease_until, AttributeType: "N"}
        - {AttributeName: due, AttributeType: "N"}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      GlobalSecondaryIndexes:
        - IndexName: by-sha1hex
          KeySchema: [{AttributeName: sha1hex, KeyType: HASH}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: by-document-id
          KeySchema: [{AttributeName: document_id, KeyType: HASH}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: by-status
          KeySchema: [{AttributeName: status, KeyType: HASH}, {AttributeName: updated, KeyType: RANGE}]
          Projection: {ProjectionType: ALL}
        - IndexName: by-baseline # documents read by another build, or under other defaults
          KeySchema: [{AttributeName: status, KeyType: HASH}, {AttributeName: baseline, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: by-lease # holds only the documents that are claimed
          KeySchema: [{AttributeName: status, KeyType: HASH}, {AttributeName: lease_until, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: by-due # holds only what awaits a retry, and superseded revisions
          KeySchema: [{AttributeName: status, KeyType: HASH}, {AttributeName: due, KeyType: RANGE}]
          Projection: {ProjectionType: ALL}

  Passwords:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The passwords to try on locked PDFs, as a JSON list of strings.
      SecretString: "[]"
      KmsKeyId: !If [HasKey, !Ref KmsKey, !Ref AWS::NoValue]

  Sinks:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The addresses that results are sent to, as a JSON list of strings.
      SecretString: "[]"
      KmsKeyId: !If [HasKey, !Ref KmsKey, !Ref AWS::NoValue]

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays
      KmsKeyId: !If [HasKey, !Ref KmsKey, !Ref AWS::NoValue]

  # The queues. Each hides a message for six times its function's timeout, so that Lambda can retry a throttled call.

  UploadRule:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        source: [aws.s3]
        detail-type: [Object Created]
        detail:
          bucket:
            name: [!If [MakesBucket, !Ref UploadBucket, !Ref ExistingBucket]]
          object: !If [HasUploadPrefix, {key: [{prefix: !Ref UploadPrefix}]}, !Ref AWS::NoValue]
      Targets:
        - {Id: queue, Arn: !GetAtt Queue.Arn, DeadLetterConfig: {Arn: !GetAtt DeadLetters.Arn}}

  Queue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: !If [HasKey, false, true]
      KmsMasterKeyId: !If [HasKey, !Ref KmsKey, !Ref AWS::NoValue]
      MessageRetentionPeriod: 1209600
      VisibilityTimeout: 5400
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetters.Arn
        maxReceiveCount: 12

  OcrQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: !If [HasKey, false, true]
      KmsMasterKeyId: !If [HasKey, !Ref KmsKey, !Ref AWS::NoValue]
      MessageRetentionPeriod: 1209600 # longer than any execution
      VisibilityTimeout: 5400
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetters.Arn
        maxReceiveCount: 250 # more than throttling can use up while an execution lasts

  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: !If [HasKey, false, true]
      KmsMasterKeyId: !If [HasKey, !Ref KmsKey, !Ref AWS::NoValue]
      MessageRetentionPeriod: 1209600
      VisibilityTimeout: 1800

  QueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref Queue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt Queue.Arn
            Condition:
              ArnEquals: {aws:SourceArn: !GetAtt UploadRule.Arn}

  DeadLettersPolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref DeadLetters]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt DeadLetters.Arn
            Condition:
              ArnEquals: {aws:SourceArn: !GetAtt UploadRule.Arn}

  # The work. The roles are written out: SAM's would reach every queue, log and network interface of the account.
  # Their rights are in the nested stack, but for those that name a function or the workflow, which depend on it.

  Policies:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: templates/policies.yaml
      Parameters:
        UploadBucketName: !If [MakesBucket, !Ref UploadBucket, !Ref ExistingBucket]
        UploadPrefix: !Ref UploadPrefix
        ResultsBucketArn: !GetAtt ResultsBucket.Arn
        TableArn: !GetAtt Table.Arn
        LogsArn: !GetAtt Logs.Arn
        QueueArn: !GetAtt Queue.Arn
        OcrQueueArn: !GetAtt OcrQueue.Arn
        DeadLettersArn: !GetAtt DeadLetters.Arn
        DeliveriesArn: !GetAtt Delivery.Outputs.QueueArn
        PasswordsArn: !GetAtt Passwords.Id
        SinksArn: !GetAtt Sinks.Id
        ApiTokenArn: !GetAtt ApiToken.Id
        ExistingBucketKey: !Ref ExistingBucketKey
        KmsKey: !Ref KmsKey
        Subnets: !Ref Subnets
        Tracing: !Ref Tracing

  Layer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      Description: The oatmill package and its dependencies, staged by "make layer".
      ContentUri: layers/staged
      CompatibleRuntimes: [python3.13]
      RetentionPolicy: Delete

  ExtractFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Claims an upload, reads its native pages and starts the workflow.
      CodeUri: functions/extract
      Handler: handler.handler
      Runtime: python3.13
      Layers: [!Ref Layer]
      Environment:
        Variables:
          QUEUE_URL: !Ref Queue
          WORKFLOW_ARN: !Ref Workflow
          PASSWORDS_SECRET: !Ref Passwords
          DEFAULT_EXPORTS: !Ref DefaultExports
          DEFAULT_OPTIONS: !Ref DefaultOptions
          BUILD_ID: !Ref BuildId
          OCR_CONCURRENCY: !Ref OcrConcurrency
      Events:
        Uploads:
          Type: SQS
          Properties:
            Queue: !GetAtt Queue.Arn
            BatchSize: 1 # a document may need all of the function's time
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig:
              MaximumConcurrency: !Ref ExtractConcurrency
      Role: !GetAtt ExtractFunctionRole.Arn

  ExtractFunctionRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      ManagedPolicyArns:
        - !GetAtt Policies.Outputs.FunctionPolicy
        - !GetAtt Policies.Outputs.ExtractPolicy
        - !GetAtt Policies.Outputs.ReadUploadsPolicy
        - !GetAtt Policies.Outputs.EndDocumentPolicy
      Policies:
        - PolicyName: start-workflow
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: states:StartExecution
                Resource: !Ref Workflow

  OcrFunction:
    Type: AWS::Serverless::Function
    Metadata:
      DockerContext: .
      Dockerfile: functions/ocr/Dockerfile
      DockerBuildArgs:
        LANGUAGES: !Ref OcrLanguages
        MODEL: !Ref OcrModel
    Properties:
      Description: Reads one batch of pages, with OCR where they need it.
      PackageType: Image
      ImageConfig:
        Command: [handler.handler]
      ReservedConcurrentExecutions: !If [ReservesOcr, !Ref OcrReservedConcurrency, !Ref AWS::NoValue]
      Environment:
        Variables:
          OCR_QUEUE_URL: !Ref OcrQueue
      Events:
        DailyProbe: # Lambda deactivates an image that idles for weeks, and refuses the call that wakes it
          Type: Schedule
          Properties:
            Schedule: rate(1 day)
            Input: '{"direct": null, "seconds": 30}'
      Role: !GetAtt OcrFunctionRole.Arn

  OcrFunctionRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      ManagedPolicyArns:
        - !GetAtt Policies.Outputs.FunctionPolicy
        - !GetAtt Policies.Outputs.OcrPolicy

  OcrFunctionBatches:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt OcrQueue.Arn
      FunctionName: !Ref OcrFunction
      BatchSize: 1
      ScalingConfig: !If
        - ReservesOneOcrCall # Lambda takes no maximum below 2, nor one above what is reserved
        - !Ref AWS::NoValue
        - MaximumConcurrency: !If
            - BoundsOcrQueue
            - !Ref OcrQueueConcurrency
            - !If [ReservesOcr, !Ref OcrReservedConcurrency, 3]

  MergeFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Assembles the parts, publishes the exports and writes the receipts.
      CodeUri: functions/merge
      Handler: handler.handler
      Runtime: python3.13
      Layers: [!Ref Layer]
      Role: !GetAtt MergeFunctionRole.Arn

  MergeFunctionRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      ManagedPolicyArns:
        - !GetAtt Policies.Outputs.FunctionPolicy
        - !GetAtt Policies.Outputs.MergePolicy
        - !GetAtt Policies.Outputs.EndDocumentPolicy

  Workflow:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: functions/workflow.asl.json
      DefinitionSubstitutions:
        Partition: !Ref AWS::Partition
        OcrQueue: !Ref OcrQueue
        MergeFunction: !GetAtt MergeFunction.Arn
      Tracing:
        Enabled: !If [Traces, true, false]
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      Policies:
        - Statement:
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: !GetAtt OcrQueue.Arn
            - Effect: Allow # an execution keeps its definition through an update, and an older one calls OCR itself
              Action: lambda:InvokeFunction
              Resource: [!GetAtt OcrFunction.Arn, !GetAtt MergeFunction.Arn]
            - !If
              - HasKey
              - {Effect: Allow, Action: [kms:Decrypt, kms:GenerateDataKey], Resource: !Ref KmsKey}
              - !Ref AWS::NoValue
            - !If
              - Traces
              - Effect: Allow
                Action: [xray:PutTraceSegments, xray:PutTelemetryRecords, xray:GetSamplingRules, xray:GetSamplingTargets]
                Resource: "*"
              - !Ref AWS::NoValue

  # What goes wrong, and what goes stale.

  RecoverFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Ends as failed what was dead-lettered, aborted or timed out.
      CodeUri: functions/recover
      Handler: handler.handler
      Runtime: python3.13
      Layers: [!Ref Layer]
      MemorySize: 512
      Timeout: 300
      EphemeralStorage:
        Size: 512
      Environment:
        Variables:
          WORKFLOW_ARN: !Ref Workflow
      Events:
        DeadLetters:
          Type: SQS
          Properties:
            Queue: !GetAtt DeadLetters.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig:
              MaximumConcurrency: 2
        StoppedExecutions:
          Type: EventBridgeRule
          Properties:
            Pattern:
              source: [aws.states]
              detail-type: [Step Functions Execution Status Change]
              detail:
                stateMachineArn: [!Ref Workflow]
                status: [FAILED, TIMED_OUT, ABORTED]
      Role: !GetAtt RecoverFunctionRole.Arn

  RecoverFunctionRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      ManagedPolicyArns:
        - !GetAtt Policies.Outputs.FunctionPolicy
        - !GetAtt Policies.Outputs.RecoverPolicy
        - !GetAtt Policies.Outputs.ReadUploadsPolicy
        - !GetAtt Policies.Outputs.EndDocumentPolicy
        - !Ref WatchWorkflowPolicy

  ReprocessFunction:
    Type: AWS::Serverless::Function
    DependsOn: ExtractFunction # so that what it finds stale is read by the new build
    Properties:
      Description: Queues lost attempts, passing failures and stale results, and expires old revisions.
      CodeUri: functions/reprocess
      Handler: handler.handler
      Runtime: python3.13
      Layers: [!Ref Layer]
      MemorySize: 512
      Timeout: 300
      EphemeralStorage:
        Size: 512
      Environment:
        Variables:
          QUEUE_URL: !Ref Queue
          WORKFLOW_ARN: !Ref Workflow
          DEFAULT_EXPORTS: !Ref DefaultExports
          DEFAULT_OPTIONS: !Ref DefaultOptions
          BUILD_ID: !Ref BuildId
          DELIVERY_QUEUE_URL: !GetAtt Delivery.Outputs.QueueUrl
          REPROCESS_BUDGET: !Ref ReprocessBudget
          SUPERSEDED_DAYS: !Ref SupersededRevisionDays
      Events:
        Schedule:
          Type: Schedule
          Properties:
            Schedule: !Ref ReprocessSchedule
      Role: !GetAtt ReprocessFunctionRole.Arn

  ReprocessFunctionRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      ManagedPolicyArns:
        - !GetAtt Policies.Outputs.FunctionPolicy
        - !GetAtt Policies.Outputs.ReprocessPolicy
        - !GetAtt Policies.Outputs.ReadUploadsPolicy
        - !GetAtt Policies.Outputs.EndDocumentPolicy
        - !Ref WatchWorkflowPolicy

  WatchWorkflowPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: See whether an attempt's execution still runs.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: states:DescribeExecution
            Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${Workflow.Name}:*

  # From the stack's events to the sinks.

  Delivery:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: templates/delivery.yaml
      Parameters: {ParentName: !Ref AWS::StackName, KmsKey: !Ref KmsKey}

  DeliverFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Sends each result to every sink.
      CodeUri: functions/deliver
      Handler: handler.handler
      Runtime: python3.13
      Layers: [!Ref Layer]
      MemorySize: 512
      Timeout: 120
      EphemeralStorage:
        Size: 512
      Environment:
        Variables:
          DELIVERY_QUEUE_URL: !GetAtt Delivery.Outputs.QueueUrl
          SINKS_SECRET: !Ref Sinks
      Events:
        Deliveries:
          Type: SQS
          Properties:
            Queue: !GetAtt Delivery.Outputs.QueueArn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig:
              MaximumConcurrency: 2
      Role: !GetAtt DeliverFunctionRole.Arn

  DeliverFunctionRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      ManagedPolicyArns:
        - !GetAtt Policies.Outputs.FunctionPolicy
        - !GetAtt Policies.Outputs.DeliverPolicy

  # The HTTP API. Every request goes to the function, which checks the token and knows the routes.

  ApiToken:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The API's bearer token. Put a new value here to rotate it.
      GenerateSecretString: {PasswordLength: 40, ExcludePunctuation: true}
      KmsKeyId: !If [HasKey, !Ref KmsKey, !Ref AWS::NoValue]

  ApiFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Answers the HTTP API, and reads small files itself.
      CodeUri: functions/api
      Handler: handler.handler
      Runtime: python3.13
      Layers: [!Ref Layer]
      Timeout: 29 # the gateway waits for 30
      EphemeralStorage:
        Size: 512
      Environment:
        Variables:
          QUEUE_URL: !Ref Queue
          DELIVERY_QUEUE_URL: !GetAtt Delivery.Outputs.QueueUrl
          TOKEN_SECRET: !Ref ApiToken
          OCR_FUNCTION: !Ref OcrFunction
          OCR_CONCURRENCY: !Ref ApiOcrConcurrency
          DEFAULT_EXPORTS: !Ref DefaultExports
          DEFAULT_OPTIONS: !Ref DefaultOptions
      Role: !GetAtt ApiFunctionRole.Arn

  ApiFunctionRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      ManagedPolicyArns:
        - !GetAtt Policies.Outputs.FunctionPolicy
        - !GetAtt Policies.Outputs.ApiPolicy
        - !GetAtt Policies.Outputs.ReadUploadsPolicy
        - !GetAtt Policies.Outputs.EndDocumentPolicy
      Policies:
        - PolicyName: call-ocr
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: lambda:InvokeFunction
                Resource: !GetAtt OcrFunction.Arn

  Api:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Ref AWS::StackName
      ProtocolType: HTTP

  ApiIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt ApiFunction.Arn
      PayloadFormatVersion: "2.0"

  ApiRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: $default
      Target: !Sub integrations/${ApiIntegration}

  ApiStage:
    Type: AWS::ApiGatewayV2::Stage
    Properties:
      ApiId: !Ref Api
      StageName: $default
      AutoDeploy: true
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref ApiRateLimit
        ThrottlingBurstLimit: !Ref ApiBurstLimit
      AccessLogSettings: !If
        - LogsRequests
        - DestinationArn: !GetAtt ApiAccessLogs.Arn
          Format: >-
            {"time": "$context.requestTime", "id": "$context.requestId", "ip": "$context.identity.sourceIp",
            "method": "$context.httpMethod", "path": "$context.path", "status": "$context.status",
            "bytes": "$context.responseLength", "milliseconds": "$context.responseLatency"}
        - !Ref AWS::NoValue

  ApiAccessLogs:
    Type: AWS::Logs::LogGroup
    Condition: LogsRequests
    Properties:
      RetentionInDays: !Ref LogRetentionDays
      KmsKeyId: !If [HasKey, !Ref KmsKey, !Ref AWS::NoValue]

  ApiPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref ApiFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*

  # Watching it.

  Alarms:
    Type: AWS::SNS::Topic
    Properties:
      KmsMasterKeyId: !If [HasKey, !Ref KmsKey, !Ref AWS::NoValue]

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref Alarms, Protocol: email, Endpoint: !Ref AlarmEmail}

  Monitoring:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: templates/monitoring.yaml
      Parameters:
        ParentName: !Ref AWS::StackName
        Topic: !Ref Alarms
        QueueName: !GetAtt Queue.QueueName
        OcrQueueName: !GetAtt OcrQueue.QueueName
        DeadLettersName: !GetAtt DeadLetters.QueueName
        DeliveriesName: !GetAtt Delivery.Outputs.QueueName
        DeliveryDeadLettersName: !GetAtt Delivery.Outputs.DeadLettersName
        ExtractFunctionName: !Ref ExtractFunction
        OcrFunctionName: !Ref OcrFunction
        MergeFunctionName: !Ref MergeFunction

Outputs:
  ApiUrl:
    Description: The web page, and the root of the API.
    Value: !GetAtt Api.ApiEndpoint
  ApiId:
    Value: !Ref Api
  ApiToken:
    Description: The secret that holds the API's bearer token.
    Value: !Ref ApiToken
  UploadBucket:
    Description: Put documents here.
    Value: !If [MakesBucket, !Ref UploadBucket, !Ref ExistingBucket]
  ResultsBucket:
    Description: Receipts are under uploads/, exports under documents/.
    Value: !Ref ResultsBucket
  Table:
    Value: !Ref Table
  Queue:
    Value: !Ref Queue
  OcrQueue:
    Value: !Ref OcrQueue
  DeadLetters:
    Value: !Ref DeadLetters
  Workflow:
    Value: !Ref Workflow
  ReprocessFunction:
    Value: !Ref ReprocessFunction
  Logs:
    Description: The log group of every function.
    Value: !Ref Logs
  Dashboard:
    Value: !GetAtt Monitoring.Outputs.Dashboard
  Passwords:
    Description: The secret that lists the passwords to try on locked PDFs.
    Value: !Ref Passwords
  Sinks:
    Description: The secret that lists the addresses that results are sent to.
    Value: !Ref Sinks
  Deliveries:
    Value: !GetAtt Delivery.Outputs.QueueUrl
  DeliveryDeadLetters:
    Value: !GetAtt Delivery.Outputs.DeadLettersUrl
  UploadPrefix:
    Condition: HasUploadPrefix
    Value: !Ref UploadPrefix
