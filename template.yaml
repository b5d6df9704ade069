AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Oatmill reads the documents put in a bucket, with OCR for the pages that need it.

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
  OcrReservedConcurrency:
    Type: Number
    Default: 0
    MinValue: 0
    Description: Bounds OCR over all documents, or 0 for no bound. A new account has no concurrency to reserve.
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

Conditions:
  MakesBucket: !Equals [!Ref ExistingBucket, ""]
  HasBucketKey: !Not [!Equals [!Ref ExistingBucketKey, ""]]
  HasUploadPrefix: !Not [!Equals [!Ref UploadPrefix, ""]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  ReservesOcr: !Not [!Equals [!Ref OcrReservedConcurrency, "0"]]

Globals:
  Function:
    Architectures: [x86_64]
    MemorySize: 2048
    Timeout: 900
    EphemeralStorage:
      Size: 4096 # a file of 1 GB, its repaired copy and its pages
    LoggingConfig:
      LogGroup: !Ref Logs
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
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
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
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      CorsConfiguration:
        CorsRules:
          - {AllowedOrigins: [!Ref WebOrigin], AllowedMethods: [GET], AllowedHeaders: ["*"], MaxAge: 3600}
      LifecycleConfiguration:
        Rules:
          - Id: parts
            Status: Enabled
            Prefix: work/
            ExpirationInDays: 3 # longer than any execution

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

  Sinks:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The addresses that results are sent to, as a JSON list of strings.
      SecretString: "[]"

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  # From the bucket to the queue.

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
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600
      VisibilityTimeout: 1080 # longer than the function, and than the lease it holds
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetters.Arn
        maxReceiveCount: 12

  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600
      VisibilityTimeout: 360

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

  # The work. A role has s3:ListBucket where it must tell a missing object from a forbidden one.

  Layer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      Description: The oatmill package and its dependencies, staged by "make layer".
      ContentUri: layers/staged
      CompatibleRuntimes: [python3.13]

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
      Policies:
        - !Ref ReadUploadsPolicy
        - !Ref EndDocumentPolicy
        - Statement:
            - Effect: Allow
              Action: [s3:PutObject, s3:DeleteObject]
              Resource: !Sub ${ResultsBucket.Arn}/work/*
            - Effect: Allow
              Action: states:StartExecution
              Resource: !Ref Workflow
            - Effect: Allow
              Action: secretsmanager:GetSecretValue
              Resource: !GetAtt Passwords.Id
            - Effect: Allow
              Action: sqs:ChangeMessageVisibility
              Resource: !GetAtt Queue.Arn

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
      Policies:
        - Statement:
            - Effect: Allow
              Action: s3:ListBucket
              Resource: !GetAtt ResultsBucket.Arn
            - Effect: Allow
              Action: [s3:GetObject, s3:PutObject]
              Resource:
                - !Sub ${ResultsBucket.Arn}/work/*
                - !Sub ${ResultsBucket.Arn}/uploads/*
                - !Sub ${ResultsBucket.Arn}/uploads-long/*
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn

  MergeFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Assembles the parts, publishes the exports and writes the receipts.
      CodeUri: functions/merge
      Handler: handler.handler
      Runtime: python3.13
      Layers: [!Ref Layer]
      Policies:
        - !Ref EndDocumentPolicy
        - Statement:
            - Effect: Allow
              Action: [s3:GetObject, s3:DeleteObject]
              Resource: !Sub ${ResultsBucket.Arn}/work/*
            - Effect: Allow
              Action: [s3:PutObject, s3:DeleteObject]
              Resource: !Sub ${ResultsBucket.Arn}/documents/*

  ReadUploadsPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Read the objects of the upload bucket.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [s3:GetObject, s3:ListBucket]
            Resource: !If
              - MakesBucket
              - [!GetAtt UploadBucket.Arn, !Sub "${UploadBucket.Arn}/*"]
              - - !Sub arn:${AWS::Partition}:s3:::${ExistingBucket}
                - !Sub arn:${AWS::Partition}:s3:::${ExistingBucket}/*
          - !If
            - HasBucketKey
            - {Effect: Allow, Action: kms:Decrypt, Resource: !Ref ExistingBucketKey}
            - !Ref AWS::NoValue

  EndDocumentPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Record how a document ended, write its receipts and send its event.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:BatchWriteItem, dynamodb:Query]
            Resource: !GetAtt Table.Arn
          - Effect: Allow
            Action: s3:DeleteObject
            Resource: !Sub ${ResultsBucket.Arn}/documents/*
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
            Resource: [!Sub "${ResultsBucket.Arn}/uploads/*", !Sub "${ResultsBucket.Arn}/uploads-long/*"]
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !GetAtt ResultsBucket.Arn
          - Effect: Allow
            Action: events:PutEvents
            Resource: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/default

  Workflow:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: functions/workflow.asl.json
      DefinitionSubstitutions:
        OcrFunction: !GetAtt OcrFunction.Arn
        MergeFunction: !GetAtt MergeFunction.Arn
      Policies:
        - Statement:
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource: [!GetAtt OcrFunction.Arn, !GetAtt MergeFunction.Arn]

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
      Policies: [!Ref ReadUploadsPolicy, !Ref EndDocumentPolicy, !Ref WatchWorkflowPolicy]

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
          DELIVERY_QUEUE_URL: !Ref Deliveries
          REPROCESS_BUDGET: !Ref ReprocessBudget
          SUPERSEDED_DAYS: !Ref SupersededRevisionDays
      Events:
        Schedule:
          Type: Schedule
          Properties:
            Schedule: !Ref ReprocessSchedule
      Policies:
        - !Ref ReadUploadsPolicy
        - !Ref EndDocumentPolicy
        - !Ref WatchWorkflowPolicy
        - Statement:
            - Effect: Allow
              Action: dynamodb:Query
              Resource:
                - !Sub ${Table.Arn}/index/by-baseline
                - !Sub ${Table.Arn}/index/by-lease
                - !Sub ${Table.Arn}/index/by-due
                - !Sub ${Table.Arn}/index/by-status
            - Effect: Allow
              Action: sqs:GetQueueAttributes
              Resource: [!GetAtt Queue.Arn, !GetAtt Deliveries.Arn]
            - Effect: Allow
              Action: dynamodb:DeleteItem
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: !GetAtt Queue.Arn
            - Effect: Allow
              Action: s3:DeleteObject
              Resource: [!Sub "${ResultsBucket.Arn}/documents/*", !Sub "${ResultsBucket.Arn}/work/*"]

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

  DeliveryRule:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        source: [oatmill]
        detail-type: [Upload Ended, Document Ended, Document Erased]
        detail:
          stack: [!Ref AWS::StackName]
      Targets:
        - {Id: queue, Arn: !GetAtt Deliveries.Arn, DeadLetterConfig: {Arn: !GetAtt DeliveryDeadLetters.Arn}}

  Deliveries:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600
      VisibilityTimeout: 720
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeliveryDeadLetters.Arn
        maxReceiveCount: 210 # a day of pauses that grow to between 7.5 and 15 minutes

  DeliveryDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  DeliveriesPolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref Deliveries]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt Deliveries.Arn
            Condition:
              ArnEquals: {aws:SourceArn: !GetAtt DeliveryRule.Arn}

  DeliveryDeadLettersPolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref DeliveryDeadLetters]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt DeliveryDeadLetters.Arn
            Condition:
              ArnEquals: {aws:SourceArn: !GetAtt DeliveryRule.Arn}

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
          DELIVERY_QUEUE_URL: !Ref Deliveries
          SINKS_SECRET: !Ref Sinks
      Events:
        Deliveries:
          Type: SQS
          Properties:
            Queue: !GetAtt Deliveries.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig:
              MaximumConcurrency: 2
      Policies:
        - Statement:
            - Effect: Allow
              Action: [sqs:SendMessage, sqs:ChangeMessageVisibility]
              Resource: !GetAtt Deliveries.Arn
            - Effect: Allow
              Action: secretsmanager:GetSecretValue
              Resource: !GetAtt Sinks.Id
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: dynamodb:Query
              Resource:
                - !GetAtt Table.Arn
                - !Sub ${Table.Arn}/index/by-sha1hex
                - !Sub ${Table.Arn}/index/by-status
            - Effect: Allow
              Action: s3:ListBucket
              Resource: !GetAtt ResultsBucket.Arn
            - Effect: Allow
              Action: s3:GetObject
              Resource: !Sub ${ResultsBucket.Arn}/documents/*

  # The HTTP API. Every request goes to the function, which checks the token and knows the routes.

  ApiToken:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The API's bearer token. Put a new value here to rotate it.
      GenerateSecretString: {PasswordLength: 40, ExcludePunctuation: true}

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
          DELIVERY_QUEUE_URL: !Ref Deliveries
          TOKEN_SECRET: !Ref ApiToken
          OCR_FUNCTION: !Ref OcrFunction
          OCR_CONCURRENCY: !Ref ApiOcrConcurrency
          DEFAULT_EXPORTS: !Ref DefaultExports
          DEFAULT_OPTIONS: !Ref DefaultOptions
      Policies:
        - !Ref ReadUploadsPolicy
        - !Ref EndDocumentPolicy
        - Statement:
            - Effect: Allow
              Action: sqs:GetQueueAttributes
              Resource: [!GetAtt Queue.Arn, !GetAtt Deliveries.Arn]
            - Effect: Allow
              Action: secretsmanager:GetSecretValue
              Resource: !GetAtt ApiToken.Id
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource: !GetAtt OcrFunction.Arn
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: !GetAtt Queue.Arn
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action: dynamodb:Query
              Resource:
                - !GetAtt Table.Arn
                - !Sub ${Table.Arn}/index/by-sha1hex
                - !Sub ${Table.Arn}/index/by-document-id
                - !Sub ${Table.Arn}/index/by-status
            - Effect: Allow
              Action: s3:ListBucket
              Resource: !GetAtt ResultsBucket.Arn
            - Effect: Allow
              Action: s3:PutObject
              Resource: !If
                - MakesBucket
                - !Sub ${UploadBucket.Arn}/${UploadPrefix}api/*
                - !Sub arn:${AWS::Partition}:s3:::${ExistingBucket}/${UploadPrefix}api/*
            - !If
              - HasBucketKey
              - {Effect: Allow, Action: kms:GenerateDataKey, Resource: !Ref ExistingBucketKey}
              - !Ref AWS::NoValue
            - Effect: Allow
              Action: [s3:GetObject, s3:DeleteObject]
              Resource: !Sub ${ResultsBucket.Arn}/documents/*
            - Effect: Allow
              Action: s3:DeleteObject
              Resource: !Sub ${ResultsBucket.Arn}/work/*
            - Effect: Allow
              Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
              Resource: [!Sub "${ResultsBucket.Arn}/uploads/*", !Sub "${ResultsBucket.Arn}/uploads-long/*"]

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

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref Alarms, Protocol: email, Endpoint: !Ref AlarmEmail}

  DeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An upload failed every delivery. "oatmill status" lists it.
      Namespace: AWS/SQS
      MetricName: NumberOfMessagesReceived
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetters.QueueName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  DeliveryAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A sink has refused a result for a day. Mend the sink, then run "oatmill redeliver".
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeliveryDeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  QueueAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An upload has waited for an hour. Raise ExtractConcurrency, or look for errors in the log.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt Queue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 3600
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  FaultAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Something failed through no fault of its file. See "oatmill status" and the log.
      Namespace: Oatmill
      MetricName: Faults
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  FailureAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Ten uploads failed in five minutes. "oatmill status" gives the reasons.
      Namespace: Oatmill
      MetricName: Failed
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 10
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 12, "properties": {"title": "Documents", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["Oatmill", "Done", "service", "${AWS::StackName}"],
            ["Oatmill", "Partial", "service", "${AWS::StackName}"],
            ["Oatmill", "Failed", "service", "${AWS::StackName}"],
            ["Oatmill", "Faults", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Pages", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["Oatmill", "Pages", "service", "${AWS::StackName}"],
            ["Oatmill", "OcrPages", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Queue", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Queue.QueueName}"],
            ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${Queue.QueueName}", {"yAxis": "right"}]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Throttles", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["AWS/Lambda", "Throttles", "FunctionName", "${ExtractFunction}"],
            ["AWS/Lambda", "Throttles", "FunctionName", "${OcrFunction}"],
            ["AWS/Lambda", "Throttles", "FunctionName", "${MergeFunction}"]]}}
        ]}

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
    Value: !Ref Dashboard
  Passwords:
    Description: The secret that lists the passwords to try on locked PDFs.
    Value: !Ref Passwords
  Sinks:
    Description: The secret that lists the addresses that results are sent to.
    Value: !Ref Sinks
  Deliveries:
    Value: !Ref Deliveries
  DeliveryDeadLetters:
    Value: !Ref DeliveryDeadLetters
  UploadPrefix:
    Condition: HasUploadPrefix
    Value: !Ref UploadPrefix
